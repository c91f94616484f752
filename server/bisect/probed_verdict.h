// probed_verdict.h - What a bisection's probes make of the fleet's verdict.
//
// The fleet's weights are the prior, and the probes are the likelihood. Until a probe has shown the
// failure, its runner is not known to be able to, so its passes change nothing.
#pragma once
#include "server/bisect/answer.h"
#include "server/triage/judge.h"

namespace culprit {

/// A bisection's results, with its point 0 at `good`.
struct ProbedRange {
  Position good = 0;
  Search search;
};

/// The fleet's weights, as a prior. `facts.range` may have moved since the bisection began.
std::vector<double> prior_of(const Case &facts, const Layout &layout, const ProbedRange &probed);

/// The commit that the probes blame, unless a person or a failing build rules that out.
std::optional<Position> bisected_commit(const Case &facts, const ProbedRange &probed);

/// `facts.range` must hold the commit that bisected_commit() gives, if it gives one.
Judgement judge_with_probes(Case facts, const Layout &layout, const ProbedRange &probed,
                            Judgement of_fleet);

} // namespace culprit
