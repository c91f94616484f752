// nature_points.h - What sort of commit is it? Some sorts break builds more often than others.
#pragma once
#include "server/triage/candidate.h"
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

std::vector<Point> nature_points(const Reachable &commit, const Clues &clues);

} // namespace culprit
