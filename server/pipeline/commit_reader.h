// commit_reader.h - Reads from git what triage needs of a commit, and no more.
//
// Most of the cost is in unpacking both versions of each file, so a file is read only once some
// failure can be affected by it.
#pragma once
#include "server/git/repository.h"
#include "server/triage/candidate.h"
#include "server/triage/clues.h"

namespace culprit {

/// The project that the repository holds alone. Empty for the monorepo, and for an unknown one.
std::string find_sole_project(const Repository &repository, const std::string &sha,
                              const Layout &layout);

/// The commit's paths and message, and the lines that its areas need.
Changes read_commit(const Repository &repository, const std::string &sha,
                    const std::string &sole_project, const Layout &layout);

/// Whether read_evidence() has anything left to read.
bool lacks_evidence(const Changes &changes, const Clues &clues, const Layout &layout);
/// Adds the lines that can be evidence for `clues`.
void read_evidence(const Repository &repository, Changes &changes, const Clues &clues,
                   const Layout &layout);

/// Of the failing test as the commit `sha` has it. Null if it is not found there.
std::shared_ptr<const TestWords> read_test_words(const Repository &repository,
                                                 const std::string &sha, const Clues &clues,
                                                 const Layout &layout);

} // namespace culprit
