// python_bytes.h - Undoes Python's repr() of bytes.
//
// When a test's output is not UTF-8, lit's external shell prints all of it on one line, as b'...'.
#pragma once
#include "parsers/text/strings.h"

#include <string>
#include <vector>

namespace culprit::parsing {

/// The lines inside such a literal, without control characters. Empty if `text` is not one.
std::vector<std::string> python_bytes_lines(Text text);

} // namespace culprit::parsing
