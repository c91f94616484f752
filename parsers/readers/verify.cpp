#include "parsers/readers/verify.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {
bool is_entry(Text text) { return starts_with_any(text, {"File ", "Line ", "(frontend)"}); }

/// By its version, Clang writes 'error', 'expected-error' or "with 'error' severity".
Text severity_of(Text heading) { return last_part(before(after(heading, "'"), "'"), "-"); }
} // namespace

std::optional<Failure> read_verify(Lines lines) {
  static const Pattern heading_pattern(
      R"(diagnostics .*(?:expected but not seen|seen but not expected)|error: no expected directives)");
  const Line *heading = find_match(lines, clue::Verify, heading_pattern);
  if (!heading)
    return std::nullopt;
  Failure failure = failure_at(FailureKind::Verify, lines, heading);
  if (contains(heading->text, "no expected directives")) {
    failure.summary = failure.cause = "the test has no expected-* directives";
    return failure;
  }

  static const Pattern entry_pattern(
      R"(^(?:File (.+?) )?(?:Line (\d+|\*)|\(frontend\))(?: \(directive at .*?:\d+\))?(?: '.*?')?(?:: (.*))?)");
  Text message;
  int entries = 0;
  for (const Line &line : lines_from(lines, heading + 1)) {
    if (!is_entry(line.text) || (++entries > 1 && !failure.file.empty()))
      continue;
    const auto entry = entry_pattern.search(line.text);
    if (entry && entries == 1)
      message = (*entry)[3];
    if (entry && !is_any((*entry)[1], {"", "*"}))
      locate(failure, {(*entry)[1], leading_number((*entry)[2])});
  }

  const bool missing = contains(heading->text, "expected but not seen");
  const Text severity = severity_of(heading->text);
  failure.cause = fmt::format("{} {}: {}", missing ? "missing" : "new", severity, mask(message));
  failure.summary = fmt::format("{} {}{}", missing ? "missing" : "unexpected", severity,
                                message.empty() ? "" : " " + cite(message));
  if (entries > 1)
    failure.summary += fmt::format(" (1 of {} mismatches)", entries);
  return failure;
}

} // namespace culprit::parsing
