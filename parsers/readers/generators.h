// generators.h - The errors of CMake and Sphinx.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// One failure for each file with an error.
std::vector<Failure> read_cmake(Lines lines);

/// One failure for each document. A warning counts only if the lines say that it is fatal, or if
/// `known_fatal`.
std::vector<Failure> read_sphinx(Lines lines, bool known_fatal);

} // namespace culprit::parsing
