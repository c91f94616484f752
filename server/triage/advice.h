// advice.h - What should the person who reads a verdict do next?
#pragma once
#include "parsers/failure.h"
#include "storage/records/verdict.h"

namespace culprit {

/// Empty when there is nothing to suggest.
std::string advise(const Failure &failure, Cause cause);

} // namespace culprit
