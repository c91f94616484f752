// reach.h - Can this changed file affect what failed?
#pragma once
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

struct Reach {
  const Signal *signal = &signals::inert;
  bool against = true;      ///< The file is no plausible cause.
  std::string_view subject; ///< The project, backend or component that the signal is about.
};

/// Empty for a file outside the known projects.
std::string_view project_of(const FileChange &file, const Layout &layout);
/// The rest of the file's path, if it lies in `folder`, which is spelled as in the monorepo.
std::optional<std::string_view> path_within(const FileChange &file, std::string_view folder);

Reach reach_of(const FileChange &file, const Clues &clues, const Layout &layout);
/// Describes a commit whose best file has this reach.
Point point_of(const Reach &reach, const Clues &clues);

bool is_failing_test(const FileChange &file, const Clues &clues, const Layout &layout);
bool is_failing_test(std::string_view path, const Clues &clues, const Layout &layout);
/// Whether the failure's output names the file.
bool is_named(std::string_view path, const Clues &clues);
/// Whether the log tells which source file failed, and does not name this one.
bool is_other_file(const FileChange &file, const Clues &clues);
/// A file in a test folder that the failing command names, or that the test builds.
bool is_test_input(std::string_view path, const Clues &clues);

/// Whether weighing a commit needs the file's changed lines. Most of LLVM's changed lines are in
/// tests, and those of other tests say nothing.
bool needs_lines(const FileChange &file, const Clues &clues, const Layout &layout);

} // namespace culprit
