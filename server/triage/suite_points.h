// suite_points.h - Is the commit about what the failing test's folder is there to test?
#pragma once
#include "server/triage/candidate.h"
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

/// By the layout's subsystems.
Point point_in_exercised_code(const Reachable &commit, const Clues &clues, const Layout &layout);

/// The tests that come with a change show where its author saw it take effect.
Point point_in_other_tests(const Reachable &commit, const Clues &clues, const Layout &layout);

/// By the layout's `run_by`. `commands` are the failing test's, and empty if they are not known.
std::vector<const RunBy *> folders_not_run(std::string_view commands, const Clues &clues,
                                           const Layout &layout);
Point point_in_code_not_run(const Reachable &commit, const std::vector<const RunBy *> &not_run,
                            const Clues &clues, const Layout &layout);

} // namespace culprit
