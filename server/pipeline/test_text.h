// test_text.h - Finds the failing test in the repository, to learn what it exercises.
//
// A log often gives no more than a test's name. Its text names the passes, options and targets.
#pragma once
#include "server/git/repository.h"
#include "server/triage/clues.h"

namespace culprit {

/// Empty if the commit `sha` does not have the test. `sole_project` is as in FileChange.
std::string read_test_text(const Repository &repository, const std::string &sha,
                           const std::string &sole_project, const Clues &clues,
                           const Layout &layout);

} // namespace culprit
