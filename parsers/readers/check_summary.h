// check_summary.h - Many FileCheck errors, one sentence.
//
// One new line of output fails every check that it comes between. The summary says what happened
// to the first check, and counts the others that fail in the same way.
#pragma once
#include "parsers/failure.h"

namespace culprit::parsing {

/// `checks` is not empty.
std::string summarise_checks(const std::vector<Check> &checks);

/// What tells this mismatch from another in the same test. FileCheck's guess at the intended match
/// is left out, since it varies with the rest of the output.
std::string check_cause(const Check &check);

} // namespace culprit::parsing
