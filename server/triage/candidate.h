// candidate.h - A commit, with what is known of it for weighing.
#pragma once
#include "server/triage/words.h"
#include "storage/records/changes.h"
#include "storage/records/commit.h"

#include <memory>

namespace culprit {

struct Candidate {
  Commit commit;
  std::shared_ptr<const Changes> changes;
  std::vector<AreaTouch> touches;
  /// The words of the failing test, as of this commit. Only the last commit of a range has them.
  std::shared_ptr<const TestWords> test_words;
};

/// A commit, and those of its files that can affect one failure.
struct Reachable {
  const Candidate *candidate = nullptr;
  std::vector<const FileChange *> files;
  /// It touches the failing test in a way that is no evidence, so the test's path is none either.
  bool excused = false;
  bool pointed_at = false; ///< The failure names a file, a function or a rare name that it changes.
  const Changes &changes() const { return *candidate->changes; }
};

} // namespace culprit
