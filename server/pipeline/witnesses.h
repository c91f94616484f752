// witnesses.h - Which other builders ran what failed, while it did, and passed?
#pragma once
#include "server/pipeline/profiles.h"
#include "server/pipeline/rosters.h"
#include "server/triage/clues.h"

namespace culprit {

struct WitnessQuery {
  const Clues &clues;
  std::vector<std::string> failing; ///< Builders.
  Position from = 0, to = 0;
  /// Also take a green builder that is not known to leave it out. The model does not.
  bool presume = false;
  size_t limit = std::numeric_limits<size_t>::max();
};

struct Witnesses {
  std::vector<std::string> builders;
  std::string configuration; ///< See telling_configuration().
};

Witnesses find_witnesses(Db &db, Rosters &rosters, Profiles &profiles, const WitnessQuery &query);

} // namespace culprit
