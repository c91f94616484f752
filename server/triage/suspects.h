// suspects.h - Weighs each commit of a range by its diff, and by what happened to it afterwards.
#pragma once
#include "server/triage/case.h"
#include "server/triage/evidence.h"

namespace culprit {

struct Weighed {
  const Candidate *candidate = nullptr;
  Evidence evidence;
  /// A revert after the first failure that does not clear the commit, and the reland after that.
  const Commit *revert = nullptr, *reland = nullptr;
};

/// Heaviest first. The result points into `facts`.
std::vector<Weighed> weigh_range(const Case &facts, const Layout &layout);

} // namespace culprit
