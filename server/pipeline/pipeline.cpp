#include "server/pipeline/pipeline.h"

#include "server/pipeline/intake.h"
#include "server/pipeline/recording.h"
#include "server/pipeline/refreshing.h"
#include "server/pipeline/screening.h"
#include "server/pipeline/survey.h"
#include "server/triage/grouping.h"
#include "server/triage/timeline.h"
#include "storage/bisections.h"
#include "storage/builds.h"
#include "storage/decisions.h"
#include "storage/incidents.h"
#include "storage/tries.h"

#include <spdlog/spdlog.h>

namespace culprit {
namespace {

/// Whether a placed build has got more logs. It must be taken in again before anything is decided.
bool is_half_read(Db &db) {
  const std::optional<Id> next = next_queued_build(db);
  return next && is_placed(db, *next);
}

} // namespace

Pipeline::Pipeline(Store &store, PipelineOptions options)
    : store_(store), options_(std::move(options)), history_(store, options_.repo, options_.layout),
      reception_(store, history_, options_.parse), bench_{options_.layout, options_.polled},
      held_through_(options_.polled ? no_end : 0) {}

bool Pipeline::accept(const Build &build, bool incomplete) {
  std::optional<Id> id;
  store_.write([&](Db &db) {
    // No reply of the Buildbot is needed to know a probe, so one cannot slip in as a real build.
    // Its runner may have left the config since it was asked for, though.
    const bool probe =
        build.placement == Placement::Probe ||
        (options_.bisect.names(build.builder) ? options_.bisect.is_probe(build)
                                              : was_probed(db, build.builder, build.revision));
    // A green probe may have skipped the step that matters, or failed it without harm.
    incomplete = incomplete || (probe && build.remote_id && build.steps.empty());
    id = insert_build(db, build, probe);
    if (id)
      queue_build(db, *id);
    if (id && incomplete)
      request_log(db, *id, "");
  });
  work_.ring();
  return id.has_value();
}

void Pipeline::answer(const LogRequest &request, const std::vector<Step> &steps,
                      std::optional<Time> retry_at) {
  store_.write([&](Db &db) {
    merge_steps(db, request.build, steps);
    reschedule_log_request(db, request, retry_at);
    queue_build(db, request.build);
  });
  work_.ring();
}

Decision Pipeline::decide(Decision decision) {
  store_.write([&](Db &db) {
    const Incident incident = load_incident(db, decision.incident).value();
    // Whatever else came to be blamed on the commit would join this very incident.
    const bool everywhere =
        decision.action == Action::Reject && commit_of_key(incident.key) == decision.commit;
    decision.incident = incident.merged_into.value_or(incident.id);
    decision.id = insert_decision(db, decision, everywhere);
    add_event(db, decision.incident, event_of(decision));
  });
  work_.ring();
  return decision;
}

void Pipeline::hold_comments() { held_through_ = no_end; }

void Pipeline::release_comments() {
  held_through_ = store_.read(last_queued_build).value_or(0);
  work_.ring();
}

bool Pipeline::may_comment(Db &db) const {
  return next_queued_build(db).value_or(no_end) > held_through_ && !is_half_read(db) &&
         !has_unapplied_decisions(db) && !awaits_failed_build(db);
}

void Pipeline::take_decisions() {
  const Time now = std::time(nullptr);
  if (store_.read([&](Db &db) {
        return has_unapplied_decisions(db) || !incidents_muted_until(db, now).empty();
      }))
    store_.write([&](Db &db) { refresh_decided(db, now, options_.layout); });
}

bool Pipeline::judge_and_record() {
  bench_.repository = history_.repository();
  std::vector<JudgedTrack> tracks;
  std::vector<Incident> surveyed;
  const bool has_work = store_.read([&](Db &db) {
    if (is_half_read(db))
      return false;
    const Time now = next_queued_build(db) ? lab_time(db) : no_end;
    tracks = judge_tracks(db, bench_, history_.runs(), ready_tracks(db, now));
    surveyed = survey_queued_incidents(db, bench_, now);
    return !tracks.empty() || !surveyed.empty() || (may_comment(db) && !ready_comments(db).empty());
  });
  if (!has_work)
    return false;
  const bool needs_logs = std::ranges::any_of(
      tracks, [](const JudgedTrack &judged) { return !judged.needed_logs.empty(); });
  store_.write_derived([&](Db &db) {
    record_surveys(db, surveyed);
    record_findings(db, std::move(tracks), options_.layout);
    if (may_comment(db))
      record_comments(db, options_.comments);
  });
  if (needs_logs)
    log_requests_.ring();
  return true;
}

bool Pipeline::sync_history(const std::stop_token &stop) {
  try {
    if (history_.sync(stop) || retry_due_)
      bench_.remedies = Remedies(options_.repo);
    if (retry_due_) {
      bench_.candidates.clear();
      store_.write_derived(retry_everything);
      bench_.repository = history_.repository();
      screen_tracks(store_, bench_, history_.runs(), stop);
    }
    retry_due_ = false;
    report(repository_error_, "");
  } catch (const GitError &error) {
    retry_due_ = true; // Whatever was read from it last may be incomplete.
    report(repository_error_, error.what());
  }
  started_ = true;
  return !retry_due_;
}

void Pipeline::drain(const std::stop_token &stop) {
  for (bool busy = true; busy;) {
    // Without the diffs, the evidence would be gone and blame would move.
    if (!sync_history(stop) || stop.stop_requested())
      return;
    take_decisions();
    busy = reception_.take_next();
    while (!stop.stop_requested() && judge_and_record())
      busy = true;
  }
}

void Pipeline::run(const std::stop_token &stop) {
  using namespace std::chrono_literals;
  while (!stop.stop_requested()) {
    try {
      drain(stop);
      report(work_error_, "");
      work_.wait(stop, 250ms);
    } catch (const std::exception &error) {
      report(work_error_, error.what());
      work_.wait(stop, 5s);
    }
  }
  try {
    store_.write(forget_tries);
  } catch (const StorageError &error) {
    report(work_error_, error.what());
  }
}

void Pipeline::report(std::string &current, const std::string &error) {
  const std::scoped_lock lock(errors_mutex_);
  if (error != current && !error.empty())
    spdlog::error("{}", error);
  current = error;
}

Pipeline::Status Pipeline::status() {
  const bool started = started_;
  Status status{store_.read(load_backlog)};
  status.backlog.pending += started ? 0 : 1; // The first indexing of the repository.
  const std::scoped_lock lock(errors_mutex_);
  status.error = work_error_.empty() ? repository_error_ : work_error_;
  if (store_.is_full())
    status.error = "the disk is full, so nothing new can be stored";
  return status;
}

} // namespace culprit
