// evidence.h - What the log and one commit's diff say about each other.
#pragma once
#include "server/triage/candidate.h"
#include "server/triage/clues.h"
#include "server/triage/signals.h"
#include "storage/records/changes.h"
#include "storage/records/verdict.h"

namespace culprit {

struct Evidence {
  double weight = 1;       ///< See signals.h.
  double reach = 1;        ///< The weight that it would have if the log pointed at nothing.
  bool strong = false;     ///< Enough to blame after one failing build.
  bool against = false;    ///< The commit is no plausible cause, so elimination cannot blame it.
  bool wrote_site = false; ///< It added the failing test, or wrote the failing line.
  bool changed_cause =
      false; ///< Its code adds or removes the very name or text that the failure is about.
  bool only_tests = false;            ///< It changes tests, and no code.
  std::vector<std::string> sentences; ///< One per point, each of which a person can check.
  std::optional<Exhibit> exhibit;
  std::vector<std::pair<const Signal *, double>> amounts; ///< What `weight` is the product of.
};

/// One result per commit of `range`, which is oldest first. The changes have the lines of the files
/// that needs_lines() picks. The failing test was already red in the commits after
/// `test_red_since`, so their touching it is no evidence: people edit a failing test to mend it.
std::vector<Evidence> weigh_commits(const std::vector<Candidate> &range, const Clues &clues,
                                    const Layout &layout, Position test_red_since);

/// Whether `file`, one of `changes`, is only new in that it came from another path.
bool was_moved(const FileChange &file, const Changes &changes);

} // namespace culprit
