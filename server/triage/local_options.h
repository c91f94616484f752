// local_options.h - Which of a builder's CMake options mean something on another machine?
//
// The result is posted in public, so an option that may hold a secret is left out too.
#pragma once
#include "server/triage/worker_paths.h"

namespace culprit {

/// Whether an option's name or value looks like a credential or the address of a machine.
bool may_be_secret(std::string_view text);

struct LocalOption {
  std::string definition; ///< "NAME=value" with local paths; empty if it is left out.
  /// Its name, if something was left out that may change the outcome, unlike a launcher.
  std::string lost;
};

/// `definition` is what follows "-D".
LocalOption localize_option(std::string_view definition, const WorkerPaths &paths);

} // namespace culprit
