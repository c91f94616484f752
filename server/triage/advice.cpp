#include "server/triage/advice.h"

#include "server/triage/clues.h"
#include "server/triage/paths.h"
#include "server/triage/reverts.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// The key of a line that the output gained, which a default would hide from every test.
std::string new_key(const Check &check) {
  const std::string key = key_of(check.actual);
  return check.intruding && !has(check.expected, key) ? key : "";
}

/// A test that fails only beside another new commit did not find a fault that was there before.
bool may_expose_a_fault(const Verdict &verdict) { return verdict.exposed && !verdict.conflict; }

/// What follows "If ..., ".
std::string update_checks(const Failure &failure, const Verdict &verdict, const CheckFile &checks) {
  const std::string start = "update the checks in " + code_span(checks.path);
  if (const std::string &command = verdict.remedy.update; !command.empty())
    return start + " by running " + code_span(command);
  const std::string edits = describe_edits(failure, checks);
  if (const std::optional<int> line = failure.checks.front().line; edits.empty() && line)
    return fmt::format("{} from line {} on", start, *line);
  return edits.empty() ? start : start + ": " + edits;
}

std::string advise_on_checks(const Failure &failure, const Verdict &verdict,
                             const CheckFile &checks) {
  const std::string update = update_checks(failure, verdict, checks);
  if (may_expose_a_fault(verdict))
    return fmt::format(
        "If the output is right, {}. Otherwise the test found an older fault: mark it "
        "`XFAIL` or revert it until that is fixed.",
        update);
  std::string advice = fmt::format("If the new output is intended, {}.", update);
  if (verdict.cause != Cause::Regression)
    return advice;
  const std::string key = new_key(failure.checks.front());
  if (key.empty())
    return advice + " Otherwise fix or revert the commit.";
  return fmt::format("{} Or give the key {} a default, so that it is printed only when it differs. "
                     "Otherwise revert the commit.",
                     advice, code_span(key));
}

std::string advise_on_blame(const Verdict &verdict) {
  if (may_expose_a_fault(verdict))
    return "Fix the test, or limit it with `REQUIRES` to where it can pass. If it found an older "
           "fault, mark it `XFAIL` or revert it until that is fixed.";
  return verdict.conflict ? "Adapt it to that change, or revert it until that is done."
                          : "Fix it, or revert the commit until a fix is ready.";
}

} // namespace

bool may_need_new_checks(const Failure &failure, Cause cause) {
  return failure.kind == FailureKind::FileCheck && !failure.checks.empty() &&
         (cause == Cause::Regression || (cause == Cause::Unknown && failure.advice.empty()));
}

std::string advise(const Failure &failure, Cause cause) {
  if (cause != Cause::Regression)
    return failure.advice;
  const std::string file =
      failure.checks.empty() ? "" : normalize_path(failure.checks.front().file);
  return advise(failure, Verdict{.cause = cause}, {std::string(base_name(file))});
}

std::string advise(const Failure &failure, const Verdict &verdict, const CheckFile &checks) {
  const bool about_checks = may_need_new_checks(failure, verdict.cause);
  if (verdict.cause != Cause::Regression)
    return about_checks ? advise_on_checks(failure, verdict, checks) : verdict.advice;
  if (verdict.remedy.revert_check == RevertCheck::Reverted)
    return about_checks
               ? fmt::format(
                     "The commit was reverted. If the new output is intended, a reland has to {}.",
                     update_checks(failure, verdict, checks))
               : "The commit was reverted. A reland has to fix this.";
  std::string advice;
  if (verdict.conflict)
    advice =
        fmt::format("The commit conflicts with {}, which landed first. ", cite(*verdict.conflict));
  else if (verdict.exposed)
    advice = "The commit changes only tests. ";
  return advice +
         (about_checks ? advise_on_checks(failure, verdict, checks) : advise_on_blame(verdict));
}

} // namespace culprit
