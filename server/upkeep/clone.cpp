#include "server/upkeep/clone.h"

#include "server/buildbot/poller.h"
#include "storage/records/text.h"
#include "storage/vitals.h"

#include <spdlog/spdlog.h>

namespace culprit {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Clone::Clone(Store &store, const std::filesystem::path &folder, const CloneConfig &config)
    : store_(store), interval_(config.fetch_seconds), folder_(folder, config),
      status_{.url = config.url, .branch = config.branch, .tip = folder_.tip()} {}

void Clone::fetch(const std::stop_token &stop) {
  const Status before = status();
  const bool first = before.tip.empty();
  if (first && before.error.empty())
    spdlog::info("cloning {}; builds are parsed meanwhile, and wait", before.url);
  // A fetch that takes only a moment is no news.
  Clock::time_point next_report = Clock::now() + (first ? 0s : 10s);
  folder_.fetch(
      [&](const std::string &report) {
        if (Clock::now() >= next_report) {
          spdlog::info("{} {}: {}", first ? "cloning" : "fetching", before.url, report);
          next_report = Clock::now() + 10s;
        }
        const std::scoped_lock lock(status_mutex_);
        status_.progress = report;
      },
      stop);
  if (first) {
    spdlog::info("the clone of {} is whole", before.url);
  } else if (!before.error.empty()) {
    spdlog::info("{} can be fetched again", before.url);
  }
  const std::string tip = folder_.tip();
  const std::scoped_lock lock(status_mutex_);
  status_ = {
      .url = before.url, .branch = before.branch, .tip = tip, .last_fetch = std::time(nullptr)};
}

void Clone::repack(const std::stop_token &stop) try {
  folder_.repack(stop);
} catch (const GitError &error) {
  if (!stop.stop_requested())
    spdlog::warn("cannot repack the clone: {}", error.what());
}

void Clone::note_failure(const std::exception &error) {
  const std::scoped_lock lock(status_mutex_);
  if (status_.error.empty())
    spdlog::error("cannot fetch {}: {}; will keep trying", status_.url, error.what());
  status_.error = error.what();
  status_.progress.clear();
}

void Clone::run(const std::stop_token &stop) {
  Id newest_waiting = 0;
  // A mirror may lag behind the Buildbot, and a revision that was pushed away never comes. So a
  // build that waits brings the next fetch near, and each fetch doubles the pause again.
  Seconds pause = interval_;
  std::optional<Clock::time_point> fetched;
  for (int failures = 0; !stop.stop_requested();) {
    try {
      const std::optional<Id> waiting = store_.read(newest_waiting_build);
      if (waiting > newest_waiting) {
        newest_waiting = *waiting;
        pause = 1s;
      }
      if (!fetched ||
          Clock::now() - *fetched >= (waiting ? std::min(pause, interval_) : interval_)) {
        fetch(stop);
        repack(stop);
        fetched = Clock::now();
        pause = std::min(pause * 2, interval_);
        failures = 0;
      }
      Wakeup().wait(stop, 100ms);
    } catch (const std::exception &error) {
      if (stop.stop_requested())
        return;
      note_failure(error);
      fetched.reset();
      Wakeup().wait(stop, std::min(backoff(++failures, {}), interval_));
    }
  }
}

Clone::Status Clone::status() {
  const std::scoped_lock lock(status_mutex_);
  return status_;
}

} // namespace culprit
