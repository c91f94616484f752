// remedy.h - What a person can run to see a failure, and to end it.
#pragma once
#include "storage/records/commit.h"

namespace culprit {

/// The commands are for a POSIX shell at the top of a checkout, and are empty when not known.
struct Remedy {
  std::string reproduce; ///< Configures, builds and runs what failed.
  std::string update;    ///< Regenerates the failing test's checks.
  std::vector<Commit>
      reverts;        ///< The commits stacked on the blamed one, newest first, then itself.
  std::string revert; ///< Reverts those.
};

void to_json(nlohmann::json &out, const Remedy &remedy);
void from_json(const nlohmann::json &in, Remedy &remedy);

} // namespace culprit
