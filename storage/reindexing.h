// reindexing.h - Queries that carry decisions, bisections and incident ids over a reparse.
//
// Those hang on tracks, which a reparse may rename. So a build's failures are written down before
// it is parsed again, and each is then given the track that succeeds it.
#pragma once
#include "storage/sqlite.h"

namespace culprit {

/// The builds after this id that have a step with a log, in order.
std::vector<Id> logged_builds_after(Db &db, Id id, int limit);
std::int64_t count_logged_builds_after(Db &db, Id id);
/// Whether one of the finding's failures can no longer be parsed.
bool has_expired_log(Db &db, Id finding);
Id newest_incident_id(Db &db);
bool has_blocked_tracks(Db &db);

struct TrackedFailure {
  Id id = 0, step = 0;
  std::string track, test;
  std::optional<std::int64_t> log_line;
};
std::vector<TrackedFailure> tracked_failures(Db &db, Id build);
/// Each member of the crowds that the build shows, with its crowd's track.
std::vector<TrackedFailure> crowd_members_in(Db &db, Id build);

/// Writes the step's failures down, and leaves it to be parsed again.
void unparse_step(Db &db, Id build, Id step);
/// Those that were written down, and have not been followed yet.
std::vector<TrackedFailure> former_failures(Db &db, Id build);
/// Makes what bears on the former failure bear on `track` too. An empty track is none.
void follow_failure(Db &db, Id former, std::string_view track);

struct Succession {
  Id emptied = 0, heir = 0;
};
/// Each incident that has lost all of its failures, with the one that holds most of them now.
std::vector<Succession> emptied_incidents(Db &db);
void delete_timeline(Db &db, Id incident);
void delete_former_failures(Db &db);

} // namespace culprit
