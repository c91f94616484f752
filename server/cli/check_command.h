// check_command.h - `culprit check`: tries what `serve` needs, and changes nothing.
#pragma once
#include "server/config/config.h"

namespace culprit {

/// Prints a line for each part, and returns 1 if any has a problem.
int run_check(const Config &config);

} // namespace culprit
