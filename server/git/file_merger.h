// file_merger.h - git's three-way merge of one file, in memory.
//
// libgit2's own revert costs as much as the whole tree is large, and writes each merged file to the
// repository. This merges only the files that are asked for, and keeps the results to itself.
#pragma once
#include "server/git/snapshots.h"

#include <array>
#include <map>

namespace culprit {

/// The clone lacks an object that is needed.
struct AbsentObject : std::exception {};
/// More was asked for than the limits allow.
struct TooMuchWork : std::exception {};

class FileMerger {
public:
  /// `budget` is how many bytes it may merge in all.
  FileMerger(Snapshots &snapshots, size_t budget) : snapshots_(snapshots), budget_(budget) {}

  /// `ours` with the change from `base` to `theirs`; nothing for a conflict. The result can be
  /// passed in again. Throws AbsentObject and TooMuchWork.
  std::optional<FileVersion> merge(const FileVersion &base, const FileVersion &ours,
                                   const FileVersion &theirs);

private:
  std::optional<std::string> merge_texts(const std::array<std::string, 3> &ids);
  const std::string &text(const std::string &id);

  Snapshots &snapshots_;
  size_t budget_;
  std::map<std::string, std::string> texts_; ///< By id.
  std::map<std::array<std::string, 3>, std::optional<std::string>> merged_;
};

} // namespace culprit
