// reverts.h - Was this commit reverted or fixed, and did it land again?
#pragma once
#include "storage/records/commit.h"

namespace culprit {

struct Fate {
  const Commit *revert = nullptr; ///< The first commit that reverts it.
  const Commit *reland = nullptr; ///< The first after that which brings it back.
  /// The first that says it fixes it, before any revert. That is a claim: "Follow-up to #12" may
  /// mend something else, or nothing.
  const Commit *fix = nullptr;
};

/// `undoings` are commits with an `undo`, oldest first. The result points into them.
Fate find_fate(const Commit &commit, const std::vector<Commit> &undoings);

/// "#123" where the commit has a PR, else its short hash.
std::string cite(const Commit &commit);

} // namespace culprit
