// poller.h - Brings a Buildbot's finished builds into the pipeline, and misses none.
//
// Builds finish out of id order and several can share a second, so the cursor is a finishing time
// that lags a few minutes behind the newest build, and known builds are skipped. It is stored, so a
// restart resumes where the last run stopped. One request is made at a time.
#pragma once
#include "server/buildbot/client.h"
#include "server/pipeline/pipeline.h"

namespace culprit {

using Seconds = std::chrono::duration<double>;

/// How long to wait after this many failed polls in a row.
Seconds backoff(int failures, std::chrono::seconds retry_after);

struct PollerOptions {
  Seconds interval{};
  Time backfill = 0; ///< How far back the first start looks, in seconds.
};

class Poller {
public:
  Poller(BuildbotClient client, Store &store, Pipeline &pipeline, PollerOptions options);

  /// Reads all builds that are new. `now` is the wall clock. Throws FetchError.
  void poll(Time now);
  /// Fetches the logs that triage has asked for, and those that failed to arrive before.
  void serve_log_requests(Time now);

  /// Polls until stopped. Outlives errors.
  void run(const std::stop_token &stop);

  struct Status {
    std::string url, error;
    std::optional<Time> last_poll; ///< The last that went through.
    bool backfilling = true;       ///< The first start's history is not all read yet.
  };
  Status status();

private:
  void take(Build build, int &failures_in_a_row);
  void read_steps(Build &build, std::string_view wanted_step);
  void read_configure_logs(Build &build, const std::vector<Step> &stored);
  std::optional<std::string> setting(std::string_view name);
  void set(std::string_view name, std::string_view value);
  void note_success();
  void note_failure(const std::exception &error);

  BuildbotClient client_;
  Store &store_;
  Pipeline &pipeline_;
  const PollerOptions options_;
  Time builders_read_at_ = 0;
  Time reached_ = 0;         ///< When the newest build of this run's whole pages finished.
  bool catching_up_ = false; ///< Some builds are in, and newer ones may not be.
  std::mutex status_mutex_;
  Status status_;
};

} // namespace culprit
