#include "parsers/readers/unexplained.h"

#include "parsers/readers/infra.h"
#include "parsers/signature.h"

namespace culprit::parsing {
namespace {
constexpr size_t tail_lines = 60;

FailureKind kind_of_step(const FailedStep &step) {
  if (step.activity)
    return *step.activity;
  const Text name = step.name;
  const bool builds = contains_any(name, {"build", "compile", "install", "make"});
  return builds && !contains_any(name, {"test", "check"}) ? FailureKind::Compile
                                                          : FailureKind::Test;
}
} // namespace

Failure read_unexplained_step(const FailedStep &step, Lines tail) {
  while (!tail.empty() && tail.back().text.empty())
    tail = tail.first(tail.size() - 1);
  tail = tail.last(std::min(tail.size(), tail_lines));
  const Line step_line{step.line, step.line, step.line, step.line_number};

  Failure failure{.kind = kind_of_step(step),
                  .summary = "the step failed, and its log does not say why"};
  if (contains_any(step.line, {"seconds without output", "seconds elapsed running"})) {
    failure = read_worker_fault({&step_line, 1}, &step_line);
  } else if (const Line *complaint = find_complaint(tail)) {
    failure = failure_at(failure.kind, tail, complaint, 10);
    explain_by(failure, *complaint);
  } else if (!tail.empty()) {
    failure.key_line = tail.back().raw;
    failure.log_line = tail.back().number;
    append_excerpt(failure.excerpt, tail.last(std::min(tail.size(), excerpt_lines)));
  }
  if (failure.cause.empty())
    failure.cause = "step " + mask(step.name);
  if (!step.line.empty()) {
    failure.key_line = step.line;
    failure.log_line = step.line_number;
  }
  if (failure.excerpt.empty())
    failure.excerpt = failure.key_line;
  sign(failure);
  return failure;
}

} // namespace culprit::parsing
