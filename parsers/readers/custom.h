// custom.h - Applies an operator's rules.
#pragma once
#include "parsers/readers/evidence.h"
#include "parsers/rule.h"

namespace culprit::parsing {

/// The first line that the first matching rule matches. Echoed source and commands are skipped.
std::optional<Failure> read_custom(Lines lines, std::span<const Rule> rules);

} // namespace culprit::parsing
