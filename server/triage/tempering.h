// tempering.h - What evidence is worth when no person has picked the failure out.
//
// The signals are fitted to logs in which a developer saw a clue. Of all that a lab reports, a
// third have none, and their bystanders still share folders, files and words with them.
#pragma once
#include "server/triage/evidence.h"

namespace culprit {

/// `range` is the evidence for each commit of one range.
void temper(std::vector<Evidence> &range, const Clues &clues);

bool shows(const Evidence &evidence, const Signal &signal);

/// It changes a function that was running at the crash, or the lines where the run ended.
bool is_on_stack(const Evidence &evidence);

/// It is plausible, and changes the failure's own subsystem or something that the log names.
bool is_close(const Evidence &evidence);

} // namespace culprit
