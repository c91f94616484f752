-- Format 1: builds, commits, and what triage makes of them.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Facts ------------------------------------------------------------------------------------------

CREATE TABLE builders (
  name TEXT PRIMARY KEY, tags TEXT NOT NULL,
  builds INTEGER NOT NULL, failed_builds INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE builds (
  id INTEGER PRIMARY KEY, builder TEXT NOT NULL, number INTEGER NOT NULL, worker TEXT NOT NULL,
  branch TEXT NOT NULL, revision TEXT NOT NULL, checkouts TEXT NOT NULL, result TEXT NOT NULL,
  started_at INTEGER, finished_at INTEGER NOT NULL, remote_id INTEGER, silent INTEGER NOT NULL,
  placement TEXT NOT NULL, position INTEGER, sha TEXT NOT NULL, outside TEXT NOT NULL,
  lag INTEGER, -- From the landing of `sha` to `finished_at`.
  url TEXT NOT NULL, tags TEXT NOT NULL, properties TEXT NOT NULL,
  UNIQUE (builder, number)
) STRICT;
CREATE INDEX builds_by_position ON builds (builder, position, finished_at);
CREATE INDEX builds_by_time ON builds (builder, finished_at, result, placement, lag);
CREATE INDEX builds_waiting ON builds (id) WHERE placement = 'waiting';

-- How many of a builder's builds had run to a result by the end of each quarter of a day.
CREATE TABLE result_totals (
  builder TEXT NOT NULL, start INTEGER NOT NULL, total INTEGER NOT NULL,
  PRIMARY KEY (builder, start)
) STRICT, WITHOUT ROWID;

CREATE TABLE steps (
  id INTEGER PRIMARY KEY AUTOINCREMENT, build INTEGER NOT NULL REFERENCES builds,
  ordinal INTEGER NOT NULL, name TEXT NOT NULL, result TEXT NOT NULL, log_bytes INTEGER NOT NULL,
  truncated INTEGER NOT NULL, parsed INTEGER NOT NULL DEFAULT 0,
  finished_lit_runs INTEGER NOT NULL DEFAULT 0, other_trouble INTEGER NOT NULL DEFAULT 0,
  sections TEXT NOT NULL DEFAULT '[]', log_expired INTEGER NOT NULL DEFAULT 0,
  UNIQUE (build, name)
) STRICT;

-- The steps of which a builder has ever sent a log.
CREATE TABLE logged_steps (
  builder TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (builder, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE log_frames (
  step INTEGER NOT NULL REFERENCES steps, start INTEGER NOT NULL, size INTEGER NOT NULL,
  data BLOB NOT NULL,
  UNIQUE (step, start)
) STRICT;

-- Ids and redirects are facts; the other columns are derived from the findings.
CREATE TABLE incidents (
  id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, merged_into INTEGER REFERENCES incidents,
  state TEXT NOT NULL DEFAULT 'open', cause TEXT NOT NULL DEFAULT 'unknown',
  findings INTEGER NOT NULL DEFAULT 0, first_seen INTEGER NOT NULL DEFAULT 0,
  last_seen INTEGER NOT NULL DEFAULT 0, audible INTEGER NOT NULL DEFAULT 0,
  revert TEXT NOT NULL DEFAULT '', reland TEXT NOT NULL DEFAULT '', fix TEXT NOT NULL DEFAULT '',
  broken_from INTEGER NOT NULL DEFAULT 0, broken_to INTEGER NOT NULL DEFAULT 0, muted_until INTEGER,
  patient INTEGER NOT NULL DEFAULT 0,
  busiest_builder TEXT NOT NULL DEFAULT '',
  configuration TEXT NOT NULL DEFAULT '', failure TEXT NOT NULL DEFAULT '',
  verdict TEXT NOT NULL DEFAULT '', passing TEXT NOT NULL DEFAULT '[]',
  builders TEXT NOT NULL DEFAULT '[]', shares TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX incidents_by_time ON incidents (state, last_seen);
CREATE INDEX incidents_by_state ON incidents (state, id, cause, merged_into);
CREATE INDEX incidents_by_cause ON incidents (cause, id, state, merged_into);
CREATE INDEX incidents_by_end ON incidents (broken_to);
CREATE INDEX incidents_muted ON incidents (muted_until) WHERE muted_until IS NOT NULL;
CREATE INDEX incidents_merged ON incidents (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE incident_events (
  id INTEGER PRIMARY KEY, incident INTEGER NOT NULL REFERENCES incidents, time INTEGER NOT NULL,
  kind TEXT NOT NULL, text TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_incident ON incident_events (incident);

-- `applied` is 0 until the tracks that a decision bears on have been queued.
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY, incident INTEGER NOT NULL REFERENCES incidents, action TEXT NOT NULL,
  sha TEXT NOT NULL, until INTEGER, author TEXT NOT NULL, note TEXT NOT NULL, time INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL DEFAULT 0, applied INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX decisions_by_incident ON decisions (incident);
CREATE INDEX decisions_to_apply ON decisions (id) WHERE NOT applied;

-- The failures that a decision is about. The track '' with build 0 stands for all.
CREATE TABLE decision_scopes (
  track TEXT NOT NULL, decision INTEGER NOT NULL REFERENCES decisions, build INTEGER NOT NULL,
  PRIMARY KEY (track, decision, build)
) STRICT, WITHOUT ROWID;
CREATE INDEX scopes_by_decision ON decision_scopes (decision);

-- `prior` and `crosses_build_files` are derived, by the judgement of `track`.
CREATE TABLE bisections (
  id INTEGER PRIMARY KEY, runner TEXT NOT NULL, state TEXT NOT NULL, note TEXT NOT NULL,
  by_person INTEGER NOT NULL, deterministic INTEGER NOT NULL, track TEXT NOT NULL,
  build INTEGER NOT NULL REFERENCES builds, good TEXT NOT NULL, bad TEXT NOT NULL,
  most_probes INTEGER NOT NULL, started_at INTEGER NOT NULL,
  crosses_build_files INTEGER NOT NULL, prior TEXT NOT NULL
) STRICT;
CREATE INDEX bisections_running ON bisections (id) WHERE state = 'running';

-- The failures that a bisection's probes bear on.
CREATE TABLE bisection_scopes (
  track TEXT NOT NULL, bisection INTEGER NOT NULL REFERENCES bisections, build INTEGER NOT NULL,
  PRIMARY KEY (track, bisection, build)
) STRICT, WITHOUT ROWID;
CREATE INDEX scopes_by_bisection ON bisection_scopes (bisection);

-- A probe's result is not stored: it follows from its build, for each track.
CREATE TABLE probes (
  id INTEGER PRIMARY KEY, bisection INTEGER NOT NULL REFERENCES bisections, sha TEXT NOT NULL,
  state TEXT NOT NULL, asked_at INTEGER NOT NULL, builder TEXT NOT NULL, request INTEGER,
  number INTEGER
) STRICT;
CREATE INDEX probes_by_bisection ON probes (bisection);
CREATE INDEX probes_by_time ON probes (asked_at);
CREATE INDEX probes_by_request ON probes (request);
CREATE INDEX probes_by_commit ON probes (builder, sha);
CREATE INDEX probes_open ON probes (bisection)
  WHERE state IN ('planned', 'waiting', 'running', 'built', 'cancelling');

-- Derived from git -------------------------------------------------------------------------------

CREATE TABLE commits (
  position INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, title TEXT NOT NULL,
  author TEXT NOT NULL, time INTEGER NOT NULL, pr INTEGER, undo TEXT
) STRICT;
CREATE INDEX commits_by_pr ON commits (pr) WHERE pr IS NOT NULL;
CREATE INDEX commits_undoing ON commits (position, undo) WHERE undo IS NOT NULL;

-- Derived from logs and git ----------------------------------------------------------------------

CREATE TABLE findings (
  id INTEGER PRIMARY KEY AUTOINCREMENT, incident INTEGER NOT NULL REFERENCES incidents,
  track TEXT NOT NULL, key TEXT NOT NULL, state TEXT NOT NULL, cause TEXT NOT NULL,
  confidence REAL NOT NULL, proven_commit TEXT NOT NULL, revert TEXT NOT NULL,
  fix TEXT NOT NULL, fix_related INTEGER NOT NULL, symptom TEXT NOT NULL, stale_worker TEXT NOT NULL,
  last_pass INTEGER NOT NULL, first_fail INTEGER NOT NULL, last_fail INTEGER NOT NULL,
  next_pass INTEGER NOT NULL, first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL,
  first_build INTEGER NOT NULL, first_failure INTEGER NOT NULL, audible INTEGER NOT NULL,
  intermittent INTEGER NOT NULL, followers INTEGER NOT NULL
) STRICT;
CREATE INDEX findings_by_track ON findings (track, first_fail);
CREATE INDEX findings_by_incident ON findings (incident);
CREATE INDEX findings_by_end ON findings (next_pass, last_pass, first_fail, incident);
CREATE INDEX findings_flaky ON findings (first_build, track, symptom) WHERE cause = 'flaky';
CREATE INDEX findings_mended ON findings (key) WHERE fix_related;
CREATE INDEX findings_proven ON findings (first_build) WHERE proven_commit <> '';

CREATE TABLE finding_verdicts (
  finding INTEGER PRIMARY KEY REFERENCES findings ON DELETE CASCADE, json TEXT NOT NULL
) STRICT;

-- `position`, `builder` and `finished_at` repeat the build's and `incident` the finding's, so that
-- a stretch of a track or of an incident is a range of one index.
CREATE TABLE failures (
  id INTEGER PRIMARY KEY AUTOINCREMENT, build INTEGER NOT NULL REFERENCES builds,
  step INTEGER NOT NULL REFERENCES steps, position INTEGER, track TEXT NOT NULL,
  test TEXT NOT NULL, symptom TEXT NOT NULL, signature_version INTEGER NOT NULL,
  followers INTEGER NOT NULL, builder TEXT NOT NULL, finished_at INTEGER NOT NULL, incident INTEGER,
  finding INTEGER REFERENCES findings ON DELETE SET NULL
) STRICT;
CREATE INDEX failures_by_build ON failures (build);
CREATE INDEX failures_by_track ON failures (track, position);
CREATE INDEX failures_by_test ON failures (test, position, build);
CREATE INDEX failures_by_finding ON failures (finding, build);
CREATE INDEX failures_by_incident ON failures (incident, builder, finished_at, build, finding)
  WHERE finding IS NOT NULL;

-- Apart from `failures`, whose rows are rewritten whenever a finding changes.
CREATE TABLE failure_texts (
  failure INTEGER PRIMARY KEY REFERENCES failures ON DELETE CASCADE, json TEXT NOT NULL
) STRICT;

-- The other failures of a crowd, in pages: each is a zstd frame with one JSON text to a line.
CREATE TABLE follower_pages (
  failure INTEGER NOT NULL REFERENCES failures ON DELETE CASCADE, first INTEGER NOT NULL,
  size INTEGER NOT NULL, data BLOB NOT NULL,
  UNIQUE (failure, first)
) STRICT;

-- See server/triage/crowds.h. `crowd` is the track that stands in for `track`. A member is no
-- longer `current` once the crowd has been founded again without it.
CREATE TABLE crowd_members (
  track TEXT NOT NULL, crowd TEXT NOT NULL, test TEXT NOT NULL, current INTEGER NOT NULL,
  PRIMARY KEY (track, crowd)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_test ON crowd_members (test, crowd);
CREATE INDEX members_by_crowd ON crowd_members (crowd, test);

-- Where a test failed, or may have: a member is taken to fail wherever its crowd does.
CREATE VIEW failed_tests (test, position, build) AS
  SELECT test, position, build FROM failures UNION ALL
  SELECT m.test, x.position, x.build FROM crowd_members m CROSS JOIN failures x ON x.track = m.crowd;

-- The lit suites that a builder is known to run, because a test of theirs has failed there.
CREATE TABLE builder_suites (
  suite TEXT NOT NULL, builder TEXT NOT NULL, PRIMARY KEY (suite, builder)
) STRICT, WITHOUT ROWID;

CREATE TABLE incident_builders (
  incident INTEGER NOT NULL REFERENCES incidents, builder TEXT NOT NULL,
  PRIMARY KEY (incident, builder)
) STRICT, WITHOUT ROWID;
CREATE INDEX incidents_by_builder ON incident_builders (builder, incident);

-- What became of each commit that has a comment: 'revert', 'fix', 'person', 'retracted' or ''.
CREATE TABLE blame_fates (sha TEXT PRIMARY KEY, fate TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX blames_by_fate ON blame_fates (fate);

CREATE TABLE incident_areas (
  incident INTEGER NOT NULL REFERENCES incidents, area TEXT NOT NULL,
  PRIMARY KEY (incident, area)
) STRICT, WITHOUT ROWID;
CREATE INDEX incidents_by_area ON incident_areas (area, incident);

-- Work that is still to do -----------------------------------------------------------------------

-- `tries` counts the processes that began their work with the build, since the last clean stop.
CREATE TABLE build_queue (
  build INTEGER PRIMARY KEY REFERENCES builds, error TEXT, tries INTEGER NOT NULL DEFAULT 0
) STRICT;

-- While builds are queued, work waits until the lab's clock reaches `due`. `tries` counts the
-- processes that died in judging the track alone.
CREATE TABLE track_queue (
  track TEXT PRIMARY KEY, since INTEGER NOT NULL, due INTEGER NOT NULL,
  blocked INTEGER NOT NULL DEFAULT 0, error TEXT, tries INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- Incidents whose passing builders may have changed.
CREATE TABLE survey_queue (
  incident INTEGER PRIMARY KEY REFERENCES incidents, due INTEGER NOT NULL
) STRICT;

-- Logs to ask the Buildbot for. `next_try` is wall-clock time, and NULL once that is over.
CREATE TABLE log_requests (
  build INTEGER NOT NULL REFERENCES builds, step TEXT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0, next_try INTEGER DEFAULT 0,
  PRIMARY KEY (build, step)
) STRICT, WITHOUT ROWID;
CREATE INDEX log_requests_due ON log_requests (next_try) WHERE next_try IS NOT NULL;
