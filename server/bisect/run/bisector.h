// bisector.h - The daemon's bisections: starts them, keeps their runners busy, and ends them.
//
// All its state is in the database. It decides nothing about blame: a probe's build comes in like
// any other, and the pipeline's next judgement of the failure takes it into account.
#pragma once
#include "server/bisect/run/runner.h"
#include "server/pipeline/pipeline.h"

namespace culprit {

/// By name.
using Runners = std::map<std::string, std::unique_ptr<Runner>>;

class Bisector {
public:
  /// `caught_up` tells whether the verdicts are of the present, rather than of a backfill's past.
  Bisector(Store &store, const BisectSettings &settings, Runners runners,
           std::function<bool()> caught_up)
      : store_(store), settings_(settings), runners_(std::move(runners)),
        caught_up_(std::move(caught_up)) {}

  /// Does all that can be done without waiting. `now` is the wall clock.
  void step(Time now);
  /// Steps until stopped. Outlives errors.
  void run(const std::stop_token &stop, std::chrono::duration<double> interval);

private:
  void start_wanted(Time now);
  void advance_probes(const Bisection &bisection, Time now);
  Probe collect(Probe probe, const Bisection &bisection, Time now);
  void plan(Id id, Time now);

  /// A runner that met a passing error is left alone for a while.
  struct Trouble {
    int count = 0;
    Time retry_at = 0;
    std::string note;
  };

  Store &store_;
  const BisectSettings &settings_;
  Runners runners_;
  std::function<bool()> caught_up_;
  std::map<std::string, Trouble> troubles_; ///< By runner.
};

} // namespace culprit
