// queues.h - Work that is still to do, kept in the database so that a crash loses none of it.
//
// A build waits to be parsed and placed; that queues the tracks that it bears on; judging those
// queues the comments that may change, or asks for a log that the judgement needs. Tracks and
// surveys may be due only later: see server/triage/patience.h.
#pragma once
#include "storage/records/build.h"
#include "storage/sqlite.h"

namespace culprit {

void queue_build(Db &db, Id build);
/// The oldest queued build that has not been set aside.
std::optional<Id> next_queued_build(Db &db);
/// The size of the build's logs that are still to be parsed.
std::int64_t unparsed_bytes(Db &db, Id build);
/// The oldest queued build with fewer of those than `bytes`, and no older one of its builder.
std::optional<Id> first_small_build(Db &db, std::int64_t bytes);
std::optional<Id> last_queued_build(Db &db);
/// Dequeues the build, unless one of its steps is still unparsed.
void finish_build(Db &db, Id build);
/// Whether the build is neither queued nor waiting for its steps.
bool is_fully_read(Db &db, Id build);
void set_build_aside(Db &db, Id build, std::string_view error);

struct QueuedTrack {
  std::string track;
  Position since = 0; ///< Nothing before this position has changed.
};
/// Queues the tracks of the build's placed failures, and the builder's findings whose range or
/// end the build could move.
void queue_tracks_of_build(Db &db, Id build);
/// Queues the tracks with a finding that has no pass before `position` to end it. One that
/// blames nobody and was last seen a month before `now` is left alone.
void queue_tracks_reaching(Db &db, Position position, Time now = 0);
/// Queues the tracks that the unapplied decisions bear on.
void queue_tracks_of_decisions(Db &db);
void queue_tracks_of_bisection(Db &db, Id bisection);
/// False for one that has been set aside.
bool is_track_queued(Db &db, std::string_view track);
/// The queued tracks that are due, and neither wait for a log nor have been set aside.
std::vector<QueuedTrack> ready_tracks(Db &db, Time now);
void block_track(Db &db, std::string_view track);
void unblock_tracks(Db &db);
void set_track_aside(Db &db, std::string_view track, std::string_view error);
void finish_track(Db &db, std::string_view track);

/// Without `patient_since`, it is due at once.
void queue_survey(Db &db, Id incident, std::optional<Time> patient_since);
/// Queues the incidents that the build's revision suffers from.
void queue_surveys_of_build(Db &db, Id build);
std::vector<Id> ready_surveys(Db &db, Time now);
void finish_survey(Db &db, Id incident);

/// `key` is that of the incident which the comment is about.
void queue_comment(Db &db, std::string_view key);
/// The queued keys, but for those whose incident is still to be judged or surveyed.
std::vector<std::string> ready_comments(Db &db);
void finish_comment(Db &db, std::string_view key);

/// Triage waits for a requested log until this many attempts have failed, which takes a minute.
constexpr int awaited_attempts = 6;

struct LogRequest {
  Id build = 0;
  std::string step; ///< Wanted besides the failed steps; may be empty.
  int attempts = 0;
};
void request_log(Db &db, Id build, std::string_view step);
std::vector<LogRequest> due_log_requests(Db &db, Time now);
/// Whether a failed build came without its steps, and they are still worth waiting for.
bool awaits_failed_build(Db &db);
/// Counts an attempt. With no `next_try`, the request is over.
void reschedule_log_request(Db &db, const LogRequest &request, std::optional<Time> next_try);

/// Gives everything that was set aside or blocked another chance.
void retry_everything(Db &db);

struct Backlog {
  std::int64_t pending = 0;           ///< Everything that is queued.
  std::int64_t waiting = 0;           ///< Builds whose revision is not in the repository yet.
  std::vector<std::string> set_aside; ///< The errors of the first few items that were set aside.
};
Backlog load_backlog(Db &db);

} // namespace culprit
