#include "server/upkeep/retention.h"

#include "parsers/test_roster.h"
#include "server/pipeline/stored_setup.h"
#include "server/pipeline/wakeup.h"
#include "storage/builds.h"
#include "storage/logs.h"
#include "storage/records/text.h"
#include "storage/retention.h"

#include <spdlog/spdlog.h>

#include <map>

namespace culprit {
namespace {

using namespace std::chrono_literals;

class Sweep {
public:
  Sweep(Store &store, const RetentionConfig &limits, Time now, const std::stop_token &stop)
      : store_(store), stop_(stop), oldest_(static_cast<double>(now) - limits.log_days * 86400),
        most_bytes_(static_cast<std::int64_t>(limits.log_gigabytes * 1e9)) {}

  std::int64_t run() {
    delete_frames(); // A stop may have left some.
    pass(false);
    if (still_over_ > 0)
      pass(true);
    return dropped_;
  }

private:
  /// Goes through the logs in the order in which they came, for as long as one is due.
  void pass(bool last_resort) {
    constexpr int batch = 50;
    Id cursor = 0;
    for (bool more = true; more && await_triage();) {
      std::vector<std::pair<Id, LogRemains>> due;
      store_.read([&](Db &db) {
        if (must_wait(db))
          return;
        std::int64_t excess = stored_log_bytes(db) - most_bytes_;
        const std::vector<KeptLog> logs = kept_logs_after(db, cursor, batch);
        more = !logs.empty();
        if (last_resort) // What has come since is the next sweep's, and may be of no interest.
          excess = std::min(excess, still_over_);
        else if (!more)
          still_over_ = excess;
        tests_.clear();
        for (const KeptLog &log : logs) {
          more = !stop_.stop_requested() &&
                 (excess > 0 || (!last_resort && static_cast<double>(log.stored_at) < oldest_));
          if (!more)
            break;
          cursor = log.id;
          if (last_resort || !is_of_interest(db, log.build)) {
            due.emplace_back(log.step, remains_of(db, log));
            excess -= log.bytes;
            still_over_ -= last_resort ? log.bytes : 0;
          }
        }
      });
      if (due.empty())
        continue;
      store_.write([&](Db &db) {
        for (const auto &[step, remains] : due)
          expire_log(db, step, remains);
      });
      dropped_ += std::ssize(due);
      delete_frames();
    }
  }

  /// What is kept of a log depends on the verdicts, so they should be up to date. But triage may be
  /// held up for long, and the disk must stay bounded meanwhile.
  bool must_wait(Db &db) const {
    return has_triage_to_do(db) && (waited_ < 5s || stored_log_bytes(db) <= most_bytes_);
  }

  bool await_triage() {
    for (; !stop_.stop_requested() && store_.read([&](Db &db) { return must_wait(db); });
         waited_ += 50ms)
      Wakeup().wait(stop_, 50ms);
    return !stop_.stop_requested();
  }

  LogRemains remains_of(Db &db, const KeptLog &log) try {
    const Build build = load_build(db, log.build);
    const Step &step = *std::ranges::find(build.steps, log.step, &Step::id);
    LogRemains remains{setup_of_step(db, step), setup_at_start(db, step)};
    if (!build.position)
      return remains;
    const auto [tests, fresh] = tests_.try_emplace(*build.position);
    if (fresh)
      tests->second = tests_failing_around(db, *build.position);
    if (tests->second.empty())
      return remains;
    TestRoster roster;
    read_log(db, step.id, [&](std::string_view bytes) { roster.feed(bytes); });
    for (const std::string &test : tests->second)
      if (const TestStanding standing = roster.standing(test); standing != TestStanding::Unknown)
        (standing == TestStanding::Passed ? remains.passed : remains.not_run).push_back(test);
    return remains;
  } catch (const StorageError &) {
    throw;
  } catch (const std::runtime_error &error) { // One damaged log must not keep all the later ones.
    spdlog::warn("dropping a log that cannot be read: {}", error.what());
    return {};
  }

  void delete_frames() {
    constexpr int frames_at_once = 64; // At most 16 MiB, and about a fifth of that for text.
    while (!stop_.stop_requested() && store_.read(has_expired_frames)) {
      store_.write([](Db &db) { delete_expired_frames(db, frames_at_once); });
      Wakeup().wait(stop_, 2ms); // The writer's mutex is not fair.
    }
  }

  Store &store_;
  const std::stop_token &stop_;
  std::chrono::milliseconds waited_{0};
  const double oldest_;
  const std::int64_t most_bytes_;
  std::map<Position, std::vector<std::string>> tests_;
  std::int64_t dropped_ = 0;
  std::int64_t still_over_ = 0; ///< In bytes, once only logs of interest are left.
};

} // namespace

void run_retention(Store &store, const RetentionConfig &limits,
                   std::chrono::duration<double> interval, const std::stop_token &stop) {
  for (std::string last_error; !stop.stop_requested(); Wakeup().wait(stop, interval)) {
    try {
      if (const std::int64_t dropped = Sweep(store, limits, std::time(nullptr), stop).run())
        spdlog::info("{} expired", count_of(dropped, "log"));
      last_error.clear();
    } catch (const std::exception &error) {
      if (last_error != error.what())
        spdlog::error("cannot drop old logs: {}", error.what());
      last_error = error.what();
    }
  }
}

} // namespace culprit
