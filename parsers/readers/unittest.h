// unittest.h - Failures of GoogleTest, LLVM libc's test framework and Python's unittest.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

std::optional<Failure> read_unittest(Lines lines);

/// The GoogleTest case that had started and not ended when the output stopped, or empty.
Text unfinished_case(Lines lines);

} // namespace culprit::parsing
