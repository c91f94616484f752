// advice.h - What should the person who reads a verdict do next?
#pragma once
#include "parsers/failure.h"
#include "server/triage/check_update.h"
#include "storage/records/verdict.h"

namespace culprit {

/// What the log alone allows. Empty when there is nothing to suggest.
std::string advise(const Failure &failure, Cause cause);

/// Whether the test's checks may be what has to change. A flake's are not.
bool may_need_new_checks(const Failure &failure, Cause cause);

/// The advice for a verdict whose remedy is complete.
std::string advise(const Failure &failure, const Verdict &verdict, const CheckFile &checks);

} // namespace culprit
