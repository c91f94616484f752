// evidence.h - What the log and one commit's diff say about each other.
#pragma once
#include "server/triage/clues.h"
#include "storage/records/verdict.h"

namespace culprit {

struct Evidence {
  double weight = 1;    ///< See signals.h.
  bool strong = false;  ///< Enough to blame after one failing build.
  bool against = false; ///< The commit is no plausible cause, so elimination cannot blame it.
  std::vector<std::string> sentences; ///< One per point, each of which a person can check.
  std::optional<Exhibit> exhibit;
};

/// `changes` has the lines of the files that needs_lines() picks.
Evidence weigh(const Changes &changes, const Clues &clues, const Layout &layout);

} // namespace culprit
