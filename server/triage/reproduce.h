// reproduce.h - The commands that show a builder's failure in a checkout.
#pragma once
#include "parsers/failure.h"
#include "server/triage/stages.h"

namespace culprit {

/// All that the failures of one step share.
struct Recipe {
  std::vector<Stage> stages;
  std::string folder; ///< Where the step ran, resolved; empty if unknown.
  std::string script; ///< The step's command, quoted, if that is a script.
};

/// The `log_line` of a run of CMake is 0 if it was in an earlier step.
Recipe make_recipe(const BuildSetup &setup, const HasPath &has_path);

/// `test` is locate_test()'s. Empty for a machine's fault, and when nothing is known to run.
std::string reproduce_command(const Failure &failure, const std::string &test,
                              const Recipe &recipe);

} // namespace culprit
