// no_commit.h - How likely is it that no commit did this?
//
// The weights are on the scale of signals.h, so that commits and these explanations can be compared
// and normalized together. Like those, they are estimates.
#pragma once
#include "server/triage/episodes.h"

namespace culprit {

struct NoCommit {
  double flake = 0;   ///< It fails now and then, whatever the commit.
  double outside = 0; ///< A machine, its config or another repository changed, and stays so.
};

/// `recovered`: a builder that had failed has passed since.
NoCommit weigh_no_commit(const Failure &failure, const Pattern &pattern, bool recovered);

} // namespace culprit
