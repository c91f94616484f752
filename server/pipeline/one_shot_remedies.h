// one_shot_remedies.h - Remedies for the verdicts on one log.
#pragma once
#include "parsers/build_setup.h"
#include "server/pipeline/one_shot.h"

namespace culprit {

/// Completes every verdict of `triage`. `setup` is read from the same log, and `path` is where
/// `repository` is. Reverts are tried on `bad`, and nothing after it is read.
void add_remedies(Triage &triage, const BuildSetup &setup, const Repository &repository,
                  const std::string &path, const std::string &bad);

} // namespace culprit
