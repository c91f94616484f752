-- Format 1: comments, what pull requests do to areas, and the upkeep of logs.

CREATE TABLE comments (
  id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, pr INTEGER,
  incident INTEGER NOT NULL REFERENCES incidents, state TEXT NOT NULL, body TEXT NOT NULL,
  created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX comments_by_incident ON comments (incident);

CREATE TABLE comment_queue (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- See records/post.h. `sent_at`, `next_try` and `failed_at` are wall-clock time.
CREATE TABLE posts (
  id INTEGER PRIMARY KEY, kind TEXT NOT NULL, sha TEXT NOT NULL, pr INTEGER,
  verified INTEGER NOT NULL, looked_up INTEGER NOT NULL, on_commit INTEGER NOT NULL,
  body TEXT NOT NULL, wanted INTEGER NOT NULL, built_at INTEGER NOT NULL,
  delivery TEXT NOT NULL, remote_id INTEGER NOT NULL, url TEXT NOT NULL, sent TEXT NOT NULL,
  unsure INTEGER NOT NULL, sent_at REAL, next_try REAL, attempts INTEGER NOT NULL,
  error TEXT NOT NULL, failed_at REAL, locked INTEGER NOT NULL,
  UNIQUE (sha, kind)
) STRICT;
CREATE INDEX posts_due ON posts (next_try, delivery) WHERE next_try IS NOT NULL;
CREATE INDEX posts_sent ON posts (sent_at) WHERE sent_at IS NOT NULL;
CREATE INDEX posts_failed ON posts (failed_at) WHERE failed_at IS NOT NULL;
CREATE INDEX posts_clearing ON posts (pr) WHERE kind = 'clearance';

CREATE TABLE accusations (
  id INTEGER PRIMARY KEY, pr INTEGER NOT NULL, builder TEXT NOT NULL, number INTEGER NOT NULL,
  time INTEGER NOT NULL, defence TEXT NOT NULL
) STRICT;
CREATE INDEX accusations_by_pr ON accusations (pr);
CREATE INDEX accusations_by_time ON accusations (time);

CREATE TABLE area_touches (
  position INTEGER NOT NULL REFERENCES commits ON DELETE CASCADE,
  area TEXT NOT NULL, path TEXT NOT NULL, function TEXT NOT NULL,
  PRIMARY KEY (position, area, path, function)
) STRICT, WITHOUT ROWID;

-- Derived from GitHub ----------------------------------------------------------------------------

-- `next_read` is wall-clock time, and NULL once the files of `head` have been read.
CREATE TABLE open_pulls (
  number INTEGER PRIMARY KEY, title TEXT NOT NULL, author TEXT NOT NULL, url TEXT NOT NULL,
  base TEXT NOT NULL, head TEXT NOT NULL, draft INTEGER NOT NULL, updated_at INTEGER NOT NULL,
  next_read REAL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0, error TEXT
) STRICT;
CREATE INDEX open_pulls_unread ON open_pulls (updated_at) WHERE next_read IS NOT NULL;

-- `functions` is a JSON list, or NULL where they are not known.
CREATE TABLE pull_files (
  pull INTEGER NOT NULL REFERENCES open_pulls ON DELETE CASCADE,
  path TEXT NOT NULL, status TEXT NOT NULL, functions TEXT,
  PRIMARY KEY (pull, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE pull_touches (
  pull INTEGER NOT NULL REFERENCES open_pulls ON DELETE CASCADE,
  area TEXT NOT NULL, path TEXT NOT NULL, function TEXT NOT NULL,
  PRIMARY KEY (pull, area, path, function)
) STRICT, WITHOUT ROWID;
CREATE INDEX pull_touches_by_area ON pull_touches (area);

-- Retention --------------------------------------------------------------------------------------

-- The logs that have not expired, in the order in which they came. `stored_at` is wall-clock time,
-- and `bytes` are compressed.
CREATE TABLE kept_logs (
  id INTEGER PRIMARY KEY, step INTEGER NOT NULL UNIQUE REFERENCES steps,
  stored_at INTEGER NOT NULL, bytes INTEGER NOT NULL
) STRICT;

CREATE TABLE log_totals (bytes INTEGER NOT NULL, expired INTEGER NOT NULL) STRICT;
INSERT INTO log_totals VALUES (0, 0);

CREATE TRIGGER frame_added AFTER INSERT ON log_frames BEGIN
  INSERT INTO kept_logs VALUES (NULL, new.step, CAST(strftime('%s') AS INTEGER), length(new.data))
    ON CONFLICT (step) DO UPDATE SET bytes = bytes + excluded.bytes;
  UPDATE log_totals SET bytes = bytes + length(new.data);
END;

-- Expired logs whose frames are still to be deleted.
CREATE TABLE expiring_logs (step INTEGER PRIMARY KEY REFERENCES steps) STRICT;

-- See log_remains.h.
CREATE TABLE log_remains (step INTEGER PRIMARY KEY REFERENCES steps, data BLOB NOT NULL) STRICT;

-- Reindexing -------------------------------------------------------------------------------------

-- The failures of the builds that were parsed again, as they were before. Empty unless a reindex is
-- under way. `successor` is the track that stands for one now.
CREATE TABLE former_failures (
  id INTEGER PRIMARY KEY, build INTEGER NOT NULL REFERENCES builds, step INTEGER NOT NULL,
  track TEXT NOT NULL, test TEXT NOT NULL, log_line INTEGER, incident INTEGER, successor TEXT
) STRICT;
CREATE INDEX former_failures_by_build ON former_failures (build);
