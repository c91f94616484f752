// paste.h - The `culprit bisect` command that a person can paste for a verdict.
#pragma once
#include "storage/records/verdict.h"

namespace culprit {

/// For a POSIX shell at the top of a checkout. It runs `remedy.reproduce`, or where that is not
/// known, the word COMMAND for the person to replace. Empty if the verdict has no range.
std::string bisect_command(const Verdict &verdict);

} // namespace culprit
