// crash.h - Assertions, fatal errors, stack dumps and deaths by signal.
#pragma once
#include "parsers/readers/evidence.h"

namespace culprit::parsing {

/// A crash that the program or its shell reported in words.
std::optional<Failure> read_crash(Lines lines);

/// A dump of machine code, which is all that is left of a verifier error in some pastes.
std::optional<Failure> read_machine_code_dump(Lines lines);

/// Stack frames with nothing around them, whose form tells a sanitizer's from a crash's.
std::optional<Failure> read_bare_stack(Lines lines);

/// The signal or Windows exception that an exit status stands for, or empty.
std::string fatal_status_name(std::int64_t status);

} // namespace culprit::parsing
