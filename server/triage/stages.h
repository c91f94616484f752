// stages.h - A builder's runs of CMake, as commands for a checkout.
//
// The stage that failed is built in `build`. An earlier one is built, in `build-stageN`, only if a
// later one uses something from it, such as its compiler.
#pragma once
#include "parsers/build_setup.h"
#include "server/triage/worker_paths.h"

namespace culprit {

struct Stage {
  std::string worker_folder; ///< Its build folder, resolved.
  std::int64_t log_line = 0;
  /// Build the stages that it needs, then configure it. Empty if its sources are not the
  /// repository's, as a test suite's are not.
  std::vector<std::string> commands;
  std::vector<std::string> lost; ///< Names of options that were cut or left out, and may matter.
};

/// One stage for each of `configures`.
std::vector<Stage> plan_stages(const std::vector<Configure> &configures, const HasPath &has_path);

} // namespace culprit
