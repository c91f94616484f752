#include "server/triage/steps.h"

#include "server/triage/track.h"

namespace culprit {
namespace {

/// Buildbot cuts a step's name to 50 characters, and adds "_1" to a repeated one.
bool is_named_after(std::string_view step, std::string_view section) {
  constexpr size_t surely_kept = 45;
  if (section.size() > surely_kept)
    return step.starts_with(section.substr(0, surely_kept));
  return step == section ||
         (step.starts_with(section) && step.rfind('_') == section.size() &&
          step.find_first_not_of("0123456789", section.size() + 1) == std::string_view::npos);
}

Failure stand_in(FailureKind kind, std::string signature, std::string summary) {
  return {.kind = kind,
          .key_line = summary,
          .signature = std::move(signature),
          .summary = std::move(summary)};
}

} // namespace

bool went_wrong(Result result) {
  return result == Result::Failure || result == Result::Exception || result == Result::Retry;
}

bool needs_parsing(const Build &build, const Step &step) {
  for (const Step *earlier = build.steps.data(); earlier != &step; ++earlier)
    for (const std::string &section : earlier->sections)
      if (is_named_after(step.name, section))
        return false;
  return went_wrong(step.result);
}

std::vector<Failure> failures_of_step(const Step &step, std::vector<Failure> parsed) {
  if (step.result != Result::Failure) {
    std::erase_if(parsed, [](const Failure &failure) {
      return is_opaque(failure) || failure.kind == FailureKind::Infra;
    });
    parsed.push_back(step.result == Result::Retry
                         ? stand_in(FailureKind::Infra, "worker-lost", "the worker was lost")
                         : stand_in(FailureKind::Infra, "buildbot-exception",
                                    "the step ended with an error inside Buildbot"));
  } else if (step.log_bytes == 0) {
    parsed = {
        stand_in(FailureKind::Test, "no-log", "the step failed, and its log is not available")};
  }
  return parsed;
}

bool is_other_trouble(const Failure &failure) {
  return failure.test.empty() || failure.kind == FailureKind::Infra;
}

} // namespace culprit
