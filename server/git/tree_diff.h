// tree_diff.h - Differences between trees and between blobs. Private to this folder.
//
// git_diff_tree_to_tree() visits every file of both trees, which takes 18 ms on LLVM. Skipping the
// subtrees whose ids are equal makes the cost follow the change instead.
#pragma once
#include "server/git/handles.h"
#include "storage/records/changes.h"
#include "storage/records/commit.h"

namespace culprit {

/// A null id stands for the empty tree. Renames appear as a deletion and an addition.
Changes diff_trees(git_repository *repository, const git_oid *old_tree, const git_oid *new_tree);

/// Nothing if the blob is binary, huge or absent.
std::optional<std::string> read_text(git_repository *repository, const git_oid &blob);

/// None if a blob is binary, absent or large.
std::vector<DiffLine> read_changed_lines(git_repository *repository, const FileChange &file);

/// Reads the file's changed lines and analyses them, unless a blob is binary, huge or absent.
void read_file_change(git_repository *repository, FileChange &file);

} // namespace culprit
