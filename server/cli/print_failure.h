// print_failure.h - Failures as a person reads them in a terminal.
#pragma once
#include "parsers/failure.h"

namespace culprit {

/// `text` with the control characters that could drive a terminal made harmless.
std::string printable(std::string_view text);

/// Each of these returns whole lines.
std::string describe(const Report &report);
std::string describe(const Failure &failure);

} // namespace culprit
