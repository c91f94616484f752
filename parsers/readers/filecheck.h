// filecheck.h - FileCheck's errors, their notes and its annotated dump of the input.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// The located errors, at most `limit` of them.
std::vector<Check> read_checks(Lines lines, size_t limit);

/// `checks` are those of the same lines.
std::optional<Failure> read_filecheck(Lines lines, const std::vector<Check> &checks);

} // namespace culprit::parsing
