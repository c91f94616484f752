// index.h - The work on a commit that does not depend on the failure.
//
// A commit is held against every failing test of every build, so this is done once and kept with
// its changes.
#pragma once
#include "storage/records/changes.h"
#include "storage/records/commit.h"

namespace culprit {

/// Fills in what follows from the commit's message and its paths.
void index_commit(Changes &changes, std::string_view message);
/// Fills in what follows from the lines of a file that has been read.
void index_lines(FileChange &file);

/// The few tests whose changed lines stand for those of all. Reading every one would take longer
/// than all the rest.
std::vector<const FileChange *> sample_of_tests(const Changes &changes);
void index_test_lines(Changes &changes, const std::vector<DiffLine> &lines);

/// The texts that the first two take their words from, in no order.
std::vector<std::string_view> indexed_texts(const Changes &changes, std::string_view message);

} // namespace culprit
