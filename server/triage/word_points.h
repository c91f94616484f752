// word_points.h - Does the commit speak of the same things as the failure?
//
// A shared word counts by its rarity, and for less in a commit so large that it has most words.
// Rarity comes from a built-in table, so that it means the same in a range of one commit, and is
// corrected by the rest of the range, which knows what is being worked on just now. Only the few
// best words count much, so a long log cannot pile up chance matches.
#pragma once
#include "server/triage/candidate.h"
#include "server/triage/clues.h"
#include "server/triage/point.h"

namespace culprit {

/// One list per commit of the range.
std::vector<std::vector<Point>> word_points(const std::vector<Reachable> &range,
                                            const Clues &clues);

} // namespace culprit
