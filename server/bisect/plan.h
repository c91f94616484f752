// plan.h - What should the daemon do next about one incident's bisection?
#pragma once
#include "server/bisect/search.h"
#include "server/bisect/settings.h"

namespace culprit {

/// Why the incident has nothing to bisect, as a sentence; empty if it has.
std::string why_not_bisectable(const Incident &incident);

/// Whether the fleet has had its chance at an incident that is still worth builds. `now` is the
/// wall clock.
bool wants_bisection(const Incident &incident, const BisectSettings &settings, Time now);

struct Situation {
  Search search;
  std::vector<int> pending; ///< The points of the probes whose results are awaited.
  bool needed = true;       ///< The incident is open and undecided, or a person asked.
  bool intermittent = false;
  int lost_in_a_row = 0;
  /// How many more probes the runner can take now, the day allows, and this bisection may have.
  std::int64_t places = 0, left_today = 0, left = 0;
};

struct Plan {
  BisectionState state = BisectionState::Running;
  std::string note;
  std::vector<int> cancel, start; ///< Points. Once it has ended, every probe is cancelled.
};

Plan make_plan(const Situation &now);

} // namespace culprit
