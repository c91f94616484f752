// suspects.h - Weighs each commit of a range by its diff, and by what happened to it afterwards.
#pragma once
#include "server/triage/case.h"
#include "server/triage/evidence.h"

namespace culprit {

struct Weighed {
  const Candidate *candidate = nullptr;
  Evidence evidence;
  const Commit *revert = nullptr; ///< Came after the first failure, and does not clear the commit.
  bool relanded = false;          ///< That was undone again by the last failure.
};

/// Heaviest first. The result points into `facts`.
std::vector<Weighed> weigh_range(const Case &facts, const Layout &layout);

} // namespace culprit
