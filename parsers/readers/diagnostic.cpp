#include "parsers/readers/diagnostic.h"

#include <utility>

namespace culprit::parsing {
namespace {

constexpr std::pair<Text, Severity> severities[] = {
    {"error", Severity::Error},         {"note", Severity::Note},
    {"warning", Severity::Warning},     {"fatal error", Severity::Error},
    {"remark", Severity::Note},         {"runtime error", Severity::RuntimeError},
    {"Error", Severity::Error},         {"Fatal error", Severity::Error},
    {"Fatal Error", Severity::Error},   {"Failure", Severity::Expectation},
    {"FAILURE", Severity::Expectation},
};

/// Reads MSVC's "file(12)" or "file(12,5)" if that is what `text` is.
Location parse_either_location(Text text) {
  text = trim(text);
  const size_t open = text.rfind('(');
  if (!text.ends_with(')') || open == npos)
    return parse_location(text);
  Text numbers = text.substr(open + 1);
  Location at{text.substr(0, open), consume_number(numbers)};
  if (consume(numbers, ","))
    at.column = consume_number(numbers);
  return at;
}

/// A path may hold spaces, but words before a path are someone else's text on the same line.
Text without_leading_words(Text file) {
  const size_t slash = file.find_first_of("/\\");
  if (slash != npos)
    return file.substr(file.substr(0, slash).rfind(' ') + 1);
  return file;
}
} // namespace

Location parse_location(Text text) {
  Location at{text};
  for (int numbers = 0; numbers < 2; ++numbers) {
    Text digits = last_part(at.file, ":");
    const size_t size = digits.size();
    const auto number = size < at.file.size() ? consume_number(digits) : std::nullopt;
    if (!number || !digits.empty())
      break;
    at.column = std::exchange(at.line, number);
    at.file.remove_suffix(size + 1);
  }
  return at;
}

std::optional<Diagnostic> parse_diagnostic(Text text) {
  const size_t colon = text.find(": ");
  if (colon == npos)
    return std::nullopt;
  Location at = parse_either_location(text.substr(0, colon));
  if (!at.line || at.file.empty())
    return std::nullopt;
  at.file = without_leading_words(at.file);
  for (const auto &[word, severity] : severities) {
    Text rest = trim(text.substr(colon + 2));
    if (!consume(rest, word))
      continue;
    if (rest.size() > 1 && rest[0] == ' ' && (is_upper(rest[1]) || rest[1] == '#'))
      rest.remove_prefix(before(rest, ":").size());
    if (consume(rest, ":") || rest.empty())
      return Diagnostic{at, severity, trim(rest)};
  }
  return std::nullopt;
}

bool is_check_error(Text message) {
  const Texts mismatches = {"expected string not found", "is not on the line after",
                            "excluded string found", "is not on the same line as",
                            "is on the same line as previous"};
  return starts_with_any(after(message, ": "), mismatches) ||
         starts_with_any(message, mismatches) ||
         starts_with_any(message, {"undefined variable: ",
                                   "found empty check string",
                                   "found non-empty check string",
                                   "found start of regex string",
                                   "invalid regex: ",
                                   "invalid named regex reference",
                                   "Invalid substitution block",
                                   "invalid count in -COUNT",
                                   "unsupported -NOT combo",
                                   "unable to substitute variable",
                                   "unable to represent numeric value",
                                   "invalid variable name",
                                   "empty variable name",
                                   "missing operand in expression",
                                   "invalid operand format",
                                   "invalid matching ",
                                   "invalid name in string variable",
                                   "invalid format specifier in expression",
                                   "invalid pseudo numeric variable",
                                   "numeric variable ",
                                   "string variable with name",
                                   "unexpected characters after numeric",
                                   "unexpected characters at end of expression",
                                   "implicit format conflict",
                                   "format different from previous variable",
                                   "missing ')' at end of nested",
                                   "call to undefined function '"}) ||
         (message.starts_with("found '") &&
          contains_any(message, {"' without previous '", "with variable definition or use"}));
}

bool is_check_note(Text message) {
  return starts_with_any(message, {"scanning from here", "possible intended match here", "with \"",
                                   "'next' match was here", "previous match ended here",
                                   "non-matching line after previous match", "found here",
                                   "uses undefined variable", "captured var \""});
}

} // namespace culprit::parsing
