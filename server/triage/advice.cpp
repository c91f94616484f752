#include "server/triage/advice.h"

#include "server/triage/clues.h"
#include "server/triage/paths.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {

std::string advise(const Failure &failure, Cause cause) {
  if (cause != Cause::Regression)
    return failure.advice;
  if (failure.kind != FailureKind::FileCheck || failure.checks.empty())
    return "Fix it, or revert the commit until a fix is ready.";
  const Check &check = failure.checks.front();
  const std::string update = fmt::format("If the new output is intended, update the checks in {}",
                                         code_span(base_name(normalize_path(check.file))));
  if (const std::string key = key_of(check.actual);
      check.intruding && !key.empty() && !has(check.expected, key))
    return fmt::format("{}, or give the key {} a default, so that it is printed only when it "
                       "differs. Otherwise revert the commit.",
                       update, code_span(key));
  return update + ". Otherwise fix or revert the commit.";
}

} // namespace culprit
