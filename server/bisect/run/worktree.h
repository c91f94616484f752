// worktree.h - A checkout that probes can build in, apart from the user's.
//
// It is a repository of its own that borrows the user's objects, as `git clone --shared` does. So
// nothing is written to the user's repository, not even the entry that `git worktree` would leave.
// Untracked files stay from one probe to the next, which keeps builds incremental.
#pragma once
#include "server/bisect/run/process.h"

namespace culprit {

class Worktree {
public:
  /// Makes nothing until the first check_out().
  Worktree(const std::filesystem::path &repository, const std::filesystem::path &folder);

  /// Returns false if it was stopped. Throws GitError.
  bool check_out(const std::string &sha, const std::stop_token &stop);

  /// The files that the last checkout left out, because the clone lacks them.
  const std::vector<std::string> &missing() const { return missing_; }
  const std::filesystem::path &folder() const { return folder_; }

private:
  void create();
  Ending git(std::vector<std::string> arguments, const std::stop_token &stop = {}) const;
  std::string output() const;

  std::filesystem::path repository_, folder_;
  std::vector<std::string> missing_;
  bool created_ = false;
};

} // namespace culprit
