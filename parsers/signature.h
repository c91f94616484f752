// signature.h - What stays the same wherever one test or file fails for one cause.
//
// A signature hashes the kind, a subject and Failure::cause. A change to any of them, here or in a
// reader, needs a new signature_version.
#pragma once
#include "parsers/failure.h"

namespace culprit::parsing {

/// Bounds the failure's text, makes it valid UTF-8 and sets its signature. `test` stands in for
/// Failure::test where that is not the name that other builders would give.
void sign(Failure &failure, std::string_view test = {});

/// A test's name without the platform in its suite, or GoogleTest's shard and spelling.
std::string portable_test(std::string_view test);

} // namespace culprit::parsing
