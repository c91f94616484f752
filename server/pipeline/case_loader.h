// case_loader.h - Gathers, from the database and git, what an episode is judged on.
#pragma once
#include "server/pipeline/candidates.h"
#include "server/pipeline/rosters.h"

namespace culprit {

/// What lasts from one round of judging to the next.
struct Workbench {
  const Layout &layout;
  bool can_fetch_logs = false;
  const Repository *repository = nullptr;
  Candidates candidates{layout};
  Rosters rosters;
};

struct LoadedCase {
  Case facts;            ///< Without its pattern and companions.
  bool disabled = false; ///< The episode ended because the test stopped running.
};

/// `context` is the names of the builders and steps that showed the failure.
LoadedCase load_case(Db &db, Workbench &bench, const Episode &episode, const Failure &failure,
                     std::string_view context);

} // namespace culprit
