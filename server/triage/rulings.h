// rulings.h - What people's decisions mean for one run of failures.
#pragma once
#include "server/triage/episodes.h"
#include "storage/records/decision.h"

namespace culprit {

/// Where two decisions disagree, the later one stands.
struct Rulings {
  std::string confirmed; ///< A commit.
  std::vector<std::string> rejected;
  bool flake = false;
  bool flaky_before = false; ///< Other failures of the track were marked as a flake.
};

/// `decisions` are the track's, oldest first.
Rulings find_rulings(const std::vector<ScopedDecision> &decisions, const Episode &episode);

} // namespace culprit
