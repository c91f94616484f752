// parse_command.h - `culprit parse`.
#pragma once
#include "parsers/log_parser.h"

namespace culprit {

/// Prints the failures of each file, and returns the exit status.
int run_parse(const std::vector<std::string> &files, bool json, const ParseOptions &options);

} // namespace culprit
