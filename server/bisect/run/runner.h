// runner.h - Something that builds the daemon's probes.
//
// A runner keeps nothing that matters in memory: the stored probe says how far it has got, so after
// a restart advance() picks it up there.
#pragma once
#include "storage/records/bisection.h"

#include <stdexcept>

namespace culprit {

/// Trying again would not help. The message is a sentence, and ends the bisection.
struct RunnerRefusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The probe, with what a runner may need to know of its bisection.
struct ProbeOrder {
  Probe probe;
  const Bisection &bisection;
  std::vector<Probe> others; ///< Of the same bisection.
};

class Runner {
public:
  virtual ~Runner() = default;

  /// The builder that its probes' builds have.
  virtual std::string builder() const = 0;
  /// Takes a planned, waiting, running or cancelling probe as far as it can go without waiting, and
  /// returns it. Other errors than RunnerRefusal are passing ones.
  virtual Probe advance(ProbeOrder order, Time now) = 0;
};

} // namespace culprit
