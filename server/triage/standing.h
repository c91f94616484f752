// standing.h - "Was it me?": how one commit fared on one builder.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

enum class Standing { NotBuilt, RevertedFirst, Passed, Undecided, FailedOtherwise, FailedByIt };
constexpr std::array<std::string_view, 6> names(Standing /*tag*/) {
  return {"not-built", "reverted-before-built",     "passed",
          "undecided", "failed-for-another-reason", "failed-because-of-it"};
}

/// For a builder that the commit is not blamed for breaking. `build` is its first at or after the
/// commit, and `findings` are of that build's failures.
Standing standing_in(const Build &build, const std::vector<Finding> &findings, const Commit &commit,
                     const Commit *revert);

} // namespace culprit
