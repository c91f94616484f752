// case_loader.h - Gathers, from the database and git, what an episode is judged on.
#pragma once
#include "server/pipeline/candidates.h"
#include "server/pipeline/remedies.h"
#include "server/pipeline/rosters.h"

namespace culprit {

/// What the judging of one track keeps for the next.
struct Workbench {
  const Layout &layout;
  bool can_fetch_logs = false;
  const Repository *repository = nullptr;
  Candidates candidates{layout};
  Rosters rosters;
  Remedies remedies;
  /// Clues::crowd by first failing build, symptom and last passing build. Valid for one round.
  std::map<std::tuple<Id, std::string, Id>, int> crowds;
};

struct LoadedCase {
  Case facts;            ///< Without its pattern and companions.
  bool disabled = false; ///< The episode ended because the test stopped running.
};

/// `context` is the names of the builders and steps that showed the failure.
LoadedCase load_case(Db &db, Workbench &bench, const Episode &episode, const Failure &failure,
                     std::string_view context);

} // namespace culprit
