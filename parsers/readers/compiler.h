// compiler.h - The errors of GCC, Clang, MSVC, assemblers and TableGen.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// One failure for each file with a diagnostic of the `wanted` clue: Error or Warning.
std::vector<Failure> read_diagnostics(Lines lines, Clues wanted);

/// `message` masked, and for the commonest errors in words that are the same for every compiler.
std::string compiler_cause(Text message);

} // namespace culprit::parsing
