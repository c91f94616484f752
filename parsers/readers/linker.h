// linker.h - The errors of lld, GNU ld, gold, mold, MSVC's link, and Apple's, AIX's and Solaris's
// ld.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// The failure has no cause if the lines say only that the linker failed.
std::optional<Failure> read_linker(Lines lines);

} // namespace culprit::parsing
