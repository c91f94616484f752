// triage_command.h - `culprit triage`.
#pragma once
#include "server/config/config.h"
#include "server/pipeline/one_shot.h"

namespace culprit {

/// Prints the verdict on the log in `file`, against the repository `config.repo`.
void run_triage(const std::string &file, const RangeRequest &range, bool json,
                const Config &config);

} // namespace culprit
