// verify.h - The mismatches that `clang -verify` lists.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

std::optional<Failure> read_verify(Lines lines);

} // namespace culprit::parsing
