// commit_message.h - What a commit's message says about its PR, and about what it undoes or fixes.
#pragma once
#include "storage/records/commit.h"

namespace culprit {

/// The PR that a squash or merge commit's title names. A revert quotes the original's number, so
/// only one at the very end and outside quotes counts.
std::optional<int> parse_pr(std::string_view title);

/// A false revert clears a guilty commit, so only a statement that all of a commit is reverted
/// counts as one. docs/remedies.md lists the spellings.
std::optional<Undo> parse_undo(std::string_view title, std::string_view body);

} // namespace culprit
