// clone.h - Keeps the daemon's own clone current: at intervals, and at once when a build waits.
#pragma once
#include "server/upkeep/clone_folder.h"
#include "storage/store.h"

namespace culprit {

class Clone {
public:
  /// The repository exists when this returns, though it may have no commit yet. Throws GitError.
  Clone(Store &store, const std::filesystem::path &folder, const CloneConfig &config);

  /// Fetches until stopped. Outlives errors.
  void run(const std::stop_token &stop);

  struct Status {
    std::string url, branch;
    std::string tip;                ///< Empty until the first clone is whole.
    std::string progress;           ///< Of a fetch that is under way.
    std::string error;              ///< Of the last fetch, if it failed.
    std::optional<Time> last_fetch; ///< The last that went through.
  };
  Status status();

private:
  void fetch(const std::stop_token &stop);
  void repack(const std::stop_token &stop);
  void note_failure(const std::exception &error);

  Store &store_;
  const std::chrono::duration<double> interval_;
  CloneFolder folder_;
  std::mutex status_mutex_;
  Status status_;
};

} // namespace culprit
