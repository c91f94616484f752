// case.h - Everything that a verdict is made from.
//
// One-shot triage and the daemon both fill in a Case; they differ only in how much they know.
#pragma once
#include "server/triage/candidate.h"
#include "server/triage/clues.h"
#include "server/triage/episodes.h"
#include "server/triage/rulings.h"
#include "server/triage/spell.h"
#include "server/triage/track.h"

#include <map>

namespace culprit {

/// Another failure of the same build, which has strong evidence against `commit`.
struct Companion {
  std::string commit;
  FailureKind kind = FailureKind::Test;
  std::string folder, subject;
  /// One companion stands for all that differ only in their subject.
  bool operator==(const Companion &other) const {
    return commit == other.commit && kind == other.kind && folder == other.folder;
  }
};

inline Companion companion_of(const std::string &commit, const Failure &failure) {
  return {commit, failure.kind, test_folder(failure), subject_of(failure)};
}

/// A builder that had failed has passed again.
struct Recovery {
  std::vector<Candidate> commits; ///< Those between its last failure and its pass.
};

/// What the rest of the lab says.
struct Fleet {
  int witnesses = 0;        ///< Other builders that ran what failed, after it began to, and passed.
  bool set_apart = false;   ///< The failing builders' configuration differs from all of theirs.
  bool later_stage = false; ///< What failed was compiled by a toolchain that the build had made.
  bool later_step = false;  ///< The step's own name says so, and not only the builder's.
  bool reconfigured = false; ///< The one builder that fails got other CMake options in the range.
  bool has_others = false;   ///< The lab has more than one builder.
  /// Folders of backends that one of the failing builders does not compile.
  std::vector<std::string> unbuilt;
  FlakeCounts flakes; ///< Of the first builder that failed.
};

struct Case {
  Clues clues;
  bool unattended = false; ///< The daemon met the failure; no person picked it out.
  /// The commits that could have done it, oldest first. The last is the first that failed.
  std::vector<Candidate> range;
  std::string good; ///< The commit before the range.
  /// Why the start of the range is not known. `range` then holds only the newest few commits.
  std::string open_range;
  /// The last pass did not run the test under this name, so the break may be older than the range.
  bool start_doubted = false;
  /// From here on, inside the range, the same test was already failing in another way.
  Position test_red_since = no_end;
  /// The weight of the commit that the log points at most among those shortly before the range.
  /// Only loaded where a blame could turn on it.
  double earlier_evidence = 0;

  Pattern pattern;
  Position last_fail = 0;
  std::optional<Recovery> recovery;
  std::vector<Commit> undoings;   ///< The reverts and relands from the start of the range on.
  std::vector<AreaCommit> recent; ///< For links: what touched an area before the failure.
  std::vector<Companion> companions;
  std::optional<Spell> spell; ///< Set when failures that come and go are judged as one.
  Fleet fleet;
  Rulings rulings;
  /// Relands of the commits that caused the track's earlier failures, each with what it relands.
  std::map<std::string, std::string> relapses;
};

} // namespace culprit
