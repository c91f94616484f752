// retention.h - Queries that find the logs to drop, and drop them.
//
// A log expires in one step, after which nothing reads its frames. They are deleted a few at a
// time, so that a large log holds up no other write.
#pragma once
#include "storage/log_remains.h"

namespace culprit {

struct KeptLog {
  Id id = 0; ///< Grows with `stored_at`.
  Id step = 0, build = 0;
  Time stored_at = 0;
  std::int64_t bytes = 0; ///< Compressed.
};

/// The parsed logs that came after the one with this id, oldest first.
std::vector<KeptLog> kept_logs_after(Db &db, Id id, int limit);
/// What the logs that have not expired take, compressed.
std::int64_t stored_log_bytes(Db &db);

/// Whether the build waits for its revision, or shows an open incident that is no flake.
bool is_of_interest(Db &db, Id build);
/// Whether a build or a track is ready to be worked on.
bool has_triage_to_do(Db &db);
/// The tests of the findings that reach from before `position` to after it, sorted.
std::vector<std::string> tests_failing_around(Db &db, Position position);

void expire_log(Db &db, Id step, const LogRemains &remains);
/// Deletes at most `limit` frames of expired logs.
void delete_expired_frames(Db &db, int limit);
bool has_expired_frames(Db &db);

} // namespace culprit
