// sanitizer.h - A sanitizer's report, or any part of one.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

std::optional<Failure> read_sanitizer(Lines lines);

} // namespace culprit::parsing
