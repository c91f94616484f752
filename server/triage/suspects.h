// suspects.h - Weighs each commit of a range by its diff, and by what happened to it afterwards.
#pragma once
#include "server/triage/case.h"
#include "server/triage/evidence.h"

namespace culprit {

struct Weighed {
  const Candidate *candidate = nullptr;
  Evidence evidence;
  double history = 1; ///< What the builds and the later commits multiply the evidence by.
  const Commit *revert = nullptr; ///< Came after the first failure, and does not clear the commit.
  const Commit *reland = nullptr; ///< Undid that again.
  const Commit *fix = nullptr;    ///< Says that it fixes the commit.
  const Commit *conflict = nullptr; ///< An earlier commit of the range that the failure needs too.
  bool ended_with_revert = false;

  /// The evidence is in the very text that failed, and not merely near it.
  bool specific() const { return evidence.changed_cause || evidence.wrote_site; }
  double weight() const { return evidence.weight * history; }
};

/// Heaviest first. The result points into `facts`.
std::vector<Weighed> weigh_range(const Case &facts, const Layout &layout);

/// For Case::earlier_evidence. `earlier` are commits from just before the range.
double weigh_earlier(const std::vector<Candidate> &earlier, const Case &facts,
                     const Layout &layout);

/// Whether the two are halves of one failure: one wrote what fails, and the other changed what
/// that relies on.
bool are_in_conflict(const Evidence &a, const Evidence &b, const Failure &failure);

} // namespace culprit
