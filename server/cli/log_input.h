// log_input.h - Reads a log that a person names on the command line.
#pragma once
#include "parsers/build_setup.h"
#include "parsers/log_parser.h"

namespace culprit {

/// Parses the file at `path`, or standard input for "-", plain or compressed. Throws
/// std::runtime_error with a message that names the file and the cause. `setup` gets the same
/// bytes.
ParsedLog parse_file(const std::string &path, const ParseOptions &options = {},
                     BuildSetupReader *setup = nullptr);

} // namespace culprit
