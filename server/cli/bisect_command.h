// bisect_command.h - `culprit bisect`.
#pragma once
#include "server/config/config.h"

namespace culprit {

struct BisectArguments {
  std::string good, bad;
  std::optional<std::string> log;
  std::vector<std::string> command;
  std::string work_dir; ///< Empty for one in the user's cache.
  double timeout_seconds = 6 * 3600;
  int jobs = 1;
  int max_runs = 1000;
  bool deterministic = false, timeout_is_bad = false, restart = false, json = false;
};

/// Bisects the repository `config.repo`. Progress goes to standard error, and the answer to
/// standard output. Returns the exit status.
int run_bisect(const BisectArguments &arguments, const Config &config);

} // namespace culprit
