#include "parsers/readers/unexplained.h"

#include "parsers/readers/compiler.h"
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

struct BareError {
  FailureKind kind;
  Pattern start; ///< Its group is the message.
};

/// The place on the line above, where a narrow window has wrapped a diagnostic.
Location place_above(Lines lines, const Line *error) {
  static const Pattern place(R"(^(\S+?)(?::(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\) ?):$)");
  const Lines above = lines_before(lines, error, 1);
  const auto found = above.empty() ? std::nullopt : place.search(above[0].text);
  if (!found)
    return {};
  return {(*found)[1], leading_number((*found)[2].empty() ? (*found)[3] : (*found)[2])};
}
} // namespace

std::optional<Failure> read_bare_error(Lines lines) {
  static const BareError forms[] = {
      {FailureKind::Crash,
       Pattern(R"(^(?:LLVM ERROR: |(?:fatal )?error: error in backend: |Assertion `)(.+))")},
      {FailureKind::Sanitizer, Pattern(R"(^runtime error: (.+))")},
      {FailureKind::FileCheck,
       Pattern(R"(^error: ([\w-]+: (?:(?:expected|excluded) string|is not on the) .+))")},
      {FailureKind::Compile, Pattern(R"(^(?:(?:fatal )?error(?: C\d+)?|warning C\d+): (.+))")},
      {FailureKind::Test, Pattern(R"(^(?:[\w.+-]+: error|\w+(?:Error|Exception)): (.+))")},
  };
  for (const Line &line : lines)
    for (const BareError &form : forms)
      if (const auto found = line.has(clue::Echo | clue::Piped | clue::Command)
                                 ? std::nullopt
                                 : form.start.search(line.text)) {
        Failure failure = failure_at(form.kind, lines, &line, 8);
        locate(failure, place_above(lines, &line));
        failure.summary = brief(line.text);
        failure.cause = compiler_cause((*found)[1]);
        sign(failure);
        return failure;
      }
  return std::nullopt;
}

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
