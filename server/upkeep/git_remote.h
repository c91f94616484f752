// git_remote.h - Runs the git program against the configured remote, with nobody at the keyboard.
//
// git is never allowed to ask a question, and is ended when it falls silent. Credentials reach it
// through its environment alone, so they are in no file and on no command line.
#pragma once
#include "server/config/upkeep_config.h"

#include <filesystem>
#include <functional>
#include <stop_token>
#include <vector>

namespace culprit {

struct GitCall {
  std::vector<std::string> arguments;
  std::filesystem::path output; ///< A scratch file, in whose folder git runs.
  double silence_seconds = 0;   ///< Zero for no limit.
  /// Is given each new report, such as "Receiving objects: 5% (1/20)", from another thread.
  std::function<void(const std::string &)> on_progress;
};

/// Returns the end of what git printed. Throws GitError, with git's complaint, if it fails, hangs
/// or is stopped.
std::string run_git(const CloneConfig &remote, const GitCall &call, const std::stop_token &stop);

} // namespace culprit
