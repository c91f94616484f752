// no_commit.h - How likely is it that no commit did this?
//
// The weights are on the scale of Evidence::weight, so that commits and these explanations can be
// compared and normalized together. They are estimates, checked on the simulated lab.
#pragma once
#include "server/triage/case.h"

namespace culprit {

struct NoCommit {
  double flake = 0;   ///< It fails now and then, whatever the commit.
  double outside = 0; ///< A machine, its config or another repository changed, and stays so.
};

NoCommit weigh_no_commit(const Case &facts);

/// Whether another repository changed in the range on every failing builder, or holds the test and
/// has no known revision.
bool outside_may_have_moved(const Case &facts);

/// Whether only one builder fails, and its options changed or the log points at its host.
bool may_be_the_builders(const Case &facts);

} // namespace culprit
