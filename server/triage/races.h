// races.h - One incident for a race, whether or not its report reaches the log.
//
// A silent exit tells only that some race struck. Where its builder knows just one, it is that one.
// Whichever of the two was seen first gives the key, so no earlier finding has to move.
#pragma once
#include "storage/records/incident.h"

namespace culprit {

bool is_flaky_race(const Finding &finding);

/// `known` are the recent races of the builder on which `race` began.
std::string race_key(const Finding &race, const std::vector<Finding> &known);

} // namespace culprit
