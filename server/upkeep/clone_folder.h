// clone_folder.h - The bare repository that the daemon made for itself, and holds while it runs.
//
// A file in the folder marks it as culprit's. One without that mark is never written to.
#pragma once
#include "server/upkeep/git_remote.h"

#include <memory>

namespace culprit {

/// Throws GitError unless the folder is missing, empty or marked.
void check_clone_folder(const std::filesystem::path &folder);

class CloneFolder {
public:
  /// Makes an empty repository if there is none, which takes no network. Throws GitError.
  CloneFolder(const std::filesystem::path &folder, CloneConfig config);

  /// Brings the branch to where the remote has it, even after a force push. Throws GitError.
  void fetch(const std::function<void(const std::string &)> &on_progress,
             const std::stop_token &stop);
  /// Merges the small packs that fetches leave, once there are many. Throws GitError.
  void repack(const std::stop_token &stop);

  /// Empty until a fetch has gone through.
  std::string tip() const;

private:
  void git(GitCall call, const std::stop_token &stop);
  void remove_leftovers();

  const std::filesystem::path folder_;
  const CloneConfig config_;
  std::unique_ptr<FILE, int (*)(FILE *)> mark_;
};

} // namespace culprit
