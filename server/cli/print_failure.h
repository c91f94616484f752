// print_failure.h - A log's failures, for people.
#pragma once
#include "parsers/failure.h"
#include "server/cli/terminal.h"

namespace culprit {

std::string describe(const Report &report, const Terminal &terminal);
std::string describe(const Failure &failure, const Terminal &terminal);

} // namespace culprit
