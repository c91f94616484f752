#include "server/buildbot/poller.h"

#include "server/triage/configure_steps.h"
#include "server/triage/steps.h"
#include "storage/builds.h"

#include <spdlog/spdlog.h>

#include <cmath>
#include <utility>

namespace culprit {
namespace {

constexpr Time overlap = 300;
constexpr Time builders_lifetime = 600;
constexpr int most_failures_in_a_row = 3;
constexpr int most_attempts = 15; // With the waits doubling, about nine hours.

constexpr std::string_view cursor_setting = "cursor";
constexpr std::string_view progress_setting = "progress";

bool has_log(const std::vector<Step> &steps, std::string_view name) {
  const auto step = std::ranges::find(steps, name, &Step::name);
  return step != steps.end() && step->log_bytes > 0;
}

} // namespace

Seconds backoff(int failures, std::chrono::seconds retry_after) {
  const Seconds own(std::min(std::exp2(failures), 60.0));
  return std::max<Seconds>(own, std::min<Seconds>(retry_after, std::chrono::hours(1)));
}

Poller::Poller(BuildbotClient client, Store &store, Pipeline &pipeline, PollerOptions options)
    : client_(std::move(client)), store_(store), pipeline_(pipeline), options_(options) {
  const std::optional<std::string> progress = setting(progress_setting);
  status_ = {.url = client_.url(), .backfilling = !progress};
  catching_up_ = progress != "caught up";
}

std::optional<std::string> Poller::setting(std::string_view name) {
  return store_.read(
      [&](Db &db) { return load_setting(db, fmt::format("{} of {}", name, client_.url())); });
}

void Poller::set(std::string_view name, std::string_view value) {
  if (setting(name) != value)
    store_.write(
        [&](Db &db) { save_setting(db, fmt::format("{} of {}", name, client_.url()), value); });
}

void Poller::read_steps(Build &build, std::string_view wanted_step) {
  const std::vector<Step> stored = std::exchange(build.steps, client_.steps(*build.remote_id));
  if (build.steps.empty() && build.result == Result::Failure)
    throw FetchError("it lists no steps for a build that failed");
  for (Step &step : build.steps)
    if ((went_wrong(step.result) || step.name == wanted_step) && !has_log(stored, step.name))
      client_.read_log(step);
  read_configure_logs(build, stored);
}

void Poller::read_configure_logs(Build &build, const std::vector<Step> &stored) try {
  constexpr int most_stages = 4;
  std::vector<Step> &steps = build.steps;
  // An annotated builder's script fails in one step that holds the output of all those after it.
  auto end = std::ranges::find(steps, "annotate", &Step::name);
  while (end != steps.begin() && std::prev(end)->result != Result::Failure)
    --end;
  int read = 0;
  for (auto step = steps.begin(); step != end; ++step)
    if (passed(step->result) && step->log_bytes == 0 && is_configure_step(step->name) &&
        !has_log(stored, step->name) && read++ < most_stages)
      client_.read_log(*step);
} catch (const FetchError &error) {
  // They only serve the command that reproduces a failure, so no verdict waits for them.
  if (error.retry_after.count() > 0)
    throw;
}

void Poller::take(Build build, int &failures_in_a_row) {
  if (!catching_up_) {
    set(progress_setting, "catching up");
    catching_up_ = true;
    pipeline_.hold_comments();
  }
  try {
    if (!passed(build.result))
      read_steps(build, "");
    failures_in_a_row = 0;
    pipeline_.accept(build);
  } catch (const FetchError &error) {
    // One unreadable build must not hold up the rest, so it is kept and completed later.
    build.steps.clear();
    pipeline_.accept(build, true);
    if (++failures_in_a_row >= most_failures_in_a_row || error.retry_after.count() > 0)
      throw;
  }
}

void Poller::poll(Time now) try {
  if (now - builders_read_at_ > builders_lifetime) {
    client_.forget_builders();
    builders_read_at_ = now;
  }
  const std::optional<std::string> stored = setting(cursor_setting);
  const Time since = stored ? std::stoll(*stored) : now - options_.backfill;
  set(cursor_setting, std::to_string(since));

  int failures_in_a_row = 0;
  client_.finished_builds(since, [&](const std::vector<Build> &page) {
    for (const Build &build : page)
      if (!store_.read([&](Db &db) { return find_build(db, build.builder, build.number); }))
        take(build, failures_in_a_row);
    // One time from a master whose clock jumped ahead must not hide all the builds until then.
    const Time reached = std::min(page.back().finished_at, now);
    set(cursor_setting, std::to_string(std::max(since, reached - overlap)));
    if (std::exchange(reached_, std::max(reached_, reached)) < reached)
      note_success(); // A backfill is long, and its faults should not add up.
  });
  set(progress_setting, "caught up");
  catching_up_ = false;
  pipeline_.release_comments();

  note_success();
  const std::scoped_lock lock(status_mutex_);
  status_.last_poll = now;
  status_.backfilling = false;
} catch (...) {
  if (!catching_up_) // Nothing is half read, so builds that are posted need not wait.
    pipeline_.release_comments();
  throw;
}

void Poller::serve_log_requests(Time now) {
  int failures_in_a_row = 0;
  for (const LogRequest &request : store_.read([&](Db &db) { return due_log_requests(db, now); })) {
    Build build = store_.read([&](Db &db) { return load_build(db, request.build); });
    try {
      read_steps(build, request.step);
      failures_in_a_row = 0;
      pipeline_.answer(request, build.steps, std::nullopt);
    } catch (const FetchError &error) {
      const bool last = request.attempts + 1 >= most_attempts;
      if (request.attempts + 1 == awaited_attempts || last)
        spdlog::warn("cannot read the logs of {} #{}: {}; {}", build.builder, build.number,
                     error.what(), last ? "giving up" : "going on without them for now");
      // Whatever did arrive is kept, once triage has stopped waiting for the whole.
      if (request.attempts + 1 < awaited_attempts)
        build.steps.clear();
      pipeline_.answer(request, build.steps,
                       last ? std::nullopt : std::optional(now + (Time{2} << request.attempts)));
      if (++failures_in_a_row >= most_failures_in_a_row || error.retry_after.count() > 0)
        throw;
    }
  }
}

void Poller::note_success() {
  const std::scoped_lock lock(status_mutex_);
  if (!status_.error.empty())
    spdlog::info("the Buildbot at {} is being read again", client_.url());
  status_.error.clear();
}

void Poller::note_failure(const std::exception &error) {
  const std::scoped_lock lock(status_mutex_);
  if (status_.error.empty())
    spdlog::error("cannot {} the Buildbot at {}: {}; will keep trying",
                  dynamic_cast<const StorageError *>(&error) ? "store what comes from" : "read",
                  client_.url(), error.what());
  status_.error = error.what();
}

void Poller::run(const std::stop_token &stop) {
  using Clock = std::chrono::steady_clock;
  std::chrono::time_point<Clock, Seconds> next_poll = Clock::now();
  for (int failures = 0; !stop.stop_requested();) {
    const Time reached_before = reached_;
    try {
      if (Clock::now() >= next_poll) {
        poll(std::time(nullptr));
        next_poll = Clock::now() + options_.interval;
      }
      serve_log_requests(std::time(nullptr));
      failures = 0;
      pipeline_.log_requests().wait(stop, next_poll - Clock::now());
    } catch (const std::exception &error) {
      if (stop.stop_requested())
        return;
      failures = reached_ > reached_before ? 0 : failures;
      note_failure(error);
      const auto *refusal = dynamic_cast<const FetchError *>(&error);
      Wakeup().wait(stop,
                    backoff(++failures, refusal ? refusal->retry_after : std::chrono::seconds()));
      next_poll = Clock::now();
    }
  }
}

Poller::Status Poller::status() {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

} // namespace culprit
