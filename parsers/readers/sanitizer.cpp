#include "parsers/readers/sanitizer.h"

#include "parsers/readers/frames.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {

/// The lines of the first report that say what it is. Any of them may be missing.
struct Landmarks {
  const Line *undefined = nullptr, *opening = nullptr, *summary = nullptr, *part = nullptr;
};

Landmarks find_landmarks(Lines lines) {
  static const Pattern undefined(R"(^\S.*(?::\d+|>|\)): runtime error: )");
  static const Pattern opening(
      R"((?:ERROR|WARNING|FATAL): \w+Sanitizer(?::| requires) |^\w+Sanitizer: ?(?:DEADLYSIGNAL|CHECK failed))");
  static const Pattern summary(R"(^SUMMARY: \w+Sanitizer: )");
  static const Pattern part(
      R"(^(?:(?:Ind|D)irect leak of \d|Shadow byte|(?:previously )?(?:freed|allocated) by thread T)"
      R"(|Uninitialized value was |Previous \w+ of size \d|\w+Sanitizer: (?:reported|undefined-)))");
  return {find_match(lines, clue::Sanitizer, undefined),
          find_match(lines, clue::Sanitizer, opening), find_match(lines, clue::Sanitizer, summary),
          find_match(lines, clue::Sanitizer, part)};
}

std::string tool_of(const Line *line) {
  static const Pattern tool(R"((\w+Sanitizer)[: ])");
  const auto found = tool.search(line->text);
  return found ? std::string((*found)[1]) : "";
}

/// "heap-use-after-free" or "data race", without the address or place that follows.
std::string bug_of(const Line &line) {
  if (contains_any(line.text, {"leak of ", "leaked in", "memory leaks"}))
    return "memory leak";
  static const Pattern bug(R"(Sanitizer: ?(?:attempting )?([A-Za-z-]+(?: race| leak| failed)?))");
  const auto found = bug.search(line.text);
  return found ? std::string((*found)[1]) : "an error";
}

Location location_on(const Line &summary) {
  static const Pattern place(R"(Sanitizer: .*? (\S+:\d+)(?: |$))");
  const auto found = place.search(summary.text);
  return found ? parse_location((*found)[1]) : Location();
}

/// What UBSan found, without the values and types that vary.
std::string undefined_kind(Text message) {
  return mask(before(before(before(message, ":"), " for type"), " of type"));
}
} // namespace

std::optional<Failure> read_sanitizer(Lines lines) {
  const auto [undefined, opening, summary, part] = find_landmarks(lines);
  const Line *key = undefined ? undefined : summary ? summary : opening ? opening : part;
  if (!key)
    return std::nullopt;
  const Line *first = undefined ? undefined : opening ? opening : part ? std::min(part, key) : key;
  // Without the report's start, the first frames that are left are not its innermost.
  const bool has_start = undefined || opening || first != summary;
  const std::vector<Frame> stack =
      has_start ? read_stack(lines_from(lines, first)) : std::vector<Frame>();

  Failure failure = failure_at(FailureKind::Sanitizer, lines, first);
  failure.key_line = key->raw;
  failure.log_line = key->number;
  if (key - first >= static_cast<std::ptrdiff_t>(excerpt_lines) || key < first)
    append_excerpt(failure.excerpt, {key, 1});
  failure.symbols = project_functions(stack);
  if (failure.symbols.empty() && summary && !undefined && contains(summary->text, " in ") &&
      !contains(summary->text, "leaked in"))
    failure.symbols.push_back(function_name(after(summary->text, " in ")));

  const Text message = after(key->text, "runtime error: ");
  const Location at = undefined ? parse_location(before(key->text, ": runtime error"))
                      : summary ? location_on(*summary)
                                : Location();
  locate(failure, at.line ? at : first_own_location(has_start ? stack : read_stack(lines)));

  failure.sanitizer = undefined ? "UndefinedBehaviorSanitizer" : tool_of(key);
  const std::string bug = undefined ? undefined_kind(message) : bug_of(*key);
  const std::string place =
      failure.symbols.empty() ? std::string(base_name(failure.file)) : failure.symbols.front();
  // UBSan prints a stack only on request, so its place is the file.
  failure.cause = fmt::format("{} in {}", bug, undefined ? base_name(failure.file) : place);
  failure.summary =
      fmt::format("{} reports {}{}", failure.sanitizer.empty() ? "a sanitizer" : failure.sanitizer,
                  undefined ? cite(message) : bug, place.empty() ? "" : " in " + cite(place));
  return failure;
}

} // namespace culprit::parsing
