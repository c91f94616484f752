// triage_command.h - `culprit triage`. Both forms print the verdicts against `config.repo`.
#pragma once
#include "server/config/config.h"
#include "server/pipeline/one_shot.h"

namespace culprit {

void run_triage(const std::string &file, const RangeRequest &range, bool json,
                const Config &config);

/// For a build of `config.buildbot`. Without a `range`, each failure's own is looked up.
void run_triage_of_build(const std::string &url, const std::optional<RangeRequest> &range,
                         bool json, const Config &config);

} // namespace culprit
