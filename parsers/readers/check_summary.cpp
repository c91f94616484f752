#include "parsers/readers/check_summary.h"

#include "parsers/text/mask.h"

#include <fmt/core.h>

namespace culprit::parsing {
namespace {

/// Of "key: value", the key, which is all that a landmark needs.
Text landmark(Text pattern) {
  Text rest = pattern;
  const Text key = consume_while(rest, [](char c) { return is_word(c) || c == '-' || c == '.'; });
  return !key.empty() && rest.starts_with(": ") ? key : pattern;
}

std::string describe_missing(const Check &check, const std::string &expected) {
  std::string sentence = "expected " + expected;
  if (!check.variables.empty())
    sentence += " with " + cite(check.variables.front());
  if (contains(check.message, " out of "))
    return fmt::format("{} {} times, but found {}", sentence,
                       before(after(check.message, " out of "), ")"),
                       std::max(leading_number(after(check.message, "(")).value_or(1), 1) - 1);
  if (check.actual.empty())
    return sentence + ", which the output lacks";
  return sentence + ", but the nearest line is " + cite(check.actual);
}

std::string describe(const Check &check) {
  const Text message = check.message;
  std::string expected = cite(check.expected);
  if (check.expected.empty())
    expected = check.directive.ends_with("-EMPTY") ? "an empty line"
                                                   : fmt::format("the {} text", check.directive);
  if (message.starts_with("is not on the line after")) {
    const std::string gained = !check.actual.empty() ? cite(check.actual)
                               : check.intruding     ? "an empty line"
                                                     : "a line";
    return fmt::format("output gained {} before {}", gained,
                       check.expected.empty() ? expected : cite(landmark(check.expected)));
  }
  if (message.starts_with("excluded string"))
    return fmt::format("output holds {}, which {} excludes",
                       check.actual.empty() ? expected : cite(check.actual), check.directive);
  if (message.starts_with("is not on the same line"))
    return expected + " moved off the line of the previous match";
  if (message.starts_with("is on the same line"))
    return expected + " moved onto the line of the previous match";
  if (message.starts_with("expected string"))
    return describe_missing(check, expected);
  if (message.starts_with("undefined variable: "))
    return fmt::format("{} uses {}, which no earlier match defined", expected,
                       cite(after(message, ": ")));
  return "FileCheck rejects a directive: " + brief(message);
}

bool same_cause(const Check &first, const Check &other) {
  if (first.message != other.message)
    return false;
  if (first.intruding && other.intruding)
    return mask(first.actual) == mask(other.actual);
  return first.expected == other.expected;
}
} // namespace

std::string summarise_checks(const std::vector<Check> &checks) {
  std::string sentence = describe(checks.front());
  if (checks.size() == 1)
    return sentence;
  const size_t alike = std::ranges::count_if(
      checks, [&](const Check &check) { return same_cause(checks.front(), check); });
  if (alike == checks.size())
    return fmt::format("{} ({} checks)", sentence, alike);
  return fmt::format("{} ({} of {} failed checks)", sentence, alike, checks.size());
}

std::string check_cause(const Check &check) {
  return fmt::format("{}: {}: {}{}", check.directive, before(check.message, " ("),
                     shorten(squeeze(check.expected), 300),
                     check.intruding ? " <- " + mask(check.actual) : "");
}

} // namespace culprit::parsing
