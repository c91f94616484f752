// command_runner.h - Probes as runs of the config's command, on the daemon's own machine.
//
// Each run is handed in as a build with one step. What the command needs to know of the failure
// reaches it in variables, as data. A run that a restart cuts short is made again.
#pragma once
#include "server/bisect/run/runner.h"
#include "server/bisect/run/worktree.h"
#include "server/bisect/settings.h"
#include "server/pipeline/pipeline.h"

#include <deque>
#include <future>
#include <thread>

namespace culprit {

class CommandRunner : public Runner {
public:
  /// The worktrees go in `folder`.
  CommandRunner(RunnerSettings settings, Store &store, Pipeline &pipeline,
                const std::filesystem::path &folder);

  std::string builder() const override { return "probe:" + settings_.name; }
  Probe advance(ProbeOrder order, Time now) override;

private:
  struct Slot {
    Worktree worktree;
    Id probe = 0;
    std::future<std::optional<Build>> build; ///< Valid while it is busy. Nothing if stopped.
    std::jthread thread;
  };
  void start(Slot &slot, const ProbeOrder &order);

  RunnerSettings settings_;
  Store &store_;
  Pipeline &pipeline_;
  std::deque<Slot> slots_;
};

} // namespace culprit
