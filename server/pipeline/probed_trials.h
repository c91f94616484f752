// probed_trials.h - Lets the probes of a track's bisections have their say on its trials.
#pragma once
#include "server/pipeline/trials.h"

namespace culprit {

struct ProbedRange;

class ProbedTrials {
public:
  ProbedTrials(Db &db, Workbench &bench, const std::string &track);

  /// `trial` has just been given the fleet's judgement.
  void weigh(Trial &trial);

private:
  /// Returns whether the probes have an answer. Without one, they yield to earlier ones that had.
  bool weigh_probes(Trial &trial, const ProbedRange &probed);

  Db &db_;
  Workbench &bench_;
  const std::string &track_;
  /// Each with a build whose failure it is about.
  const std::vector<std::pair<Bisection, Id>> bisections_;
};

} // namespace culprit
