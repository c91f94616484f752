// print_triage.h - The verdicts on one log, for people.
#pragma once
#include "server/cli/terminal.h"
#include "server/pipeline/one_shot.h"

namespace culprit {

std::string describe(const Triage &triage, const Terminal &terminal);

} // namespace culprit
