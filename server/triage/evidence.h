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

/// `changes` has the lines of the files that needs_lines() picks. Touching the test is no evidence
/// if `test_was_red`: people edit a failing test to mend it.
Evidence weigh(const Changes &changes, const Clues &clues, const Layout &layout,
               bool test_was_red = false);

/// Whether `file`, one of `changes`, is only new in that it came from another path.
bool was_moved(const FileChange &file, const Changes &changes);

} // namespace culprit
