// buildbot_runner.h - Probes as forced builds on a Buildbot's own workers.
//
// It only asks for builds and follows the requests. The poller brings the builds in.
#pragma once
#include "server/bisect/run/runner.h"
#include "server/bisect/settings.h"
#include "server/buildbot/forcing.h"
#include "storage/store.h"

namespace culprit {

class BuildbotRunner : public Runner {
public:
  /// An open request is read once per `interval`. `branch` is the watched one, or empty.
  BuildbotRunner(RunnerSettings settings, ForceClient client, Store &store, std::string branch,
                 std::chrono::duration<double> interval)
      : settings_(std::move(settings)), client_(std::move(client)), store_(store),
        branch_(std::move(branch)), interval_(interval) {}

  std::string builder() const override { return settings_.builder; }
  Probe advance(ProbeOrder order, Time now) override;

private:
  std::optional<Id> find_request(const Probe &probe);
  void follow(Probe &probe);

  RunnerSettings settings_;
  ForceClient client_;
  Store &store_;
  std::string branch_;
  std::chrono::duration<double> interval_;
  std::map<Id, std::chrono::steady_clock::time_point> read_at_; ///< By probe.
};

} // namespace culprit
