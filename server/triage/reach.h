// reach.h - Can this changed file affect what failed?
#pragma once
#include "server/triage/clues.h"
#include "storage/records/changes.h"
#include "storage/records/commit.h"

namespace culprit {

struct Reach {
  double weight = 0;
  bool against = false; ///< The file is no plausible cause.
  /// Describes a commit whose best file has this reach.
  std::string sentence;
};

Reach reach_of(const FileChange &file, const Clues &clues, const Layout &layout);

bool is_failing_test(std::string_view path, const Clues &clues, const Layout &layout);
/// A file in a test folder that the failing command names.
bool is_test_input(std::string_view path, const Clues &clues);

/// Whether weighing a commit needs the file's changed lines. Most of LLVM's changed lines are in
/// tests, and those of other tests say nothing.
bool needs_lines(const std::string &path, const Clues &clues, const Layout &layout);

} // namespace culprit
