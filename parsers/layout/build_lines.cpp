#include "parsers/layout/build_lines.h"

namespace culprit::parsing {

std::optional<Progress> parse_progress(Text text) {
  consume_while(text, [](char c) { return is_digit(c) || c == '.' || c == ' '; });
  if (!consume(text, "["))
    return std::nullopt;
  consume_while(text, is_blank);
  const Text first = consume_while(text, is_digit);
  if (first.empty())
    return std::nullopt;
  if (consume(text, "%]"))
    return Progress{false, first == "100" && text.starts_with(" Built target"), text};
  if (consume(text, "%")) // "[ 31% 3/9]"
    consume_while(text, [](char c) { return is_digit(c) || c == ' '; });
  if (!consume(text, "/"))
    return std::nullopt;
  const Text second = consume_while(text, is_digit);
  // With three numbers, Buildbot's format, the first counts what is left.
  const bool last = text.starts_with('/') ? first == "0" : first == second;
  consume_while(text, [](char c) { return is_digit(c) || c == '/'; });
  if (!consume(text, "]"))
    return std::nullopt;
  return Progress{true, last, text};
}

std::optional<Text> parse_failed_job(Text text) {
  if (!consume(text, "ninja: job failed") && !consume(text, "samu: job failed"))
    return std::nullopt;
  return after(text, ": ");
}

std::optional<Text> parse_failed_edge(Text text) {
  if (const auto command = parse_failed_job(text))
    return before(trim(after(*command, " -o ")), " ");
  if (!consume(text, "FAILED: "))
    return std::nullopt;
  if (text.starts_with("[code="))
    text = after(text, "] ");
  return before(text, " ");
}

std::optional<Text> parse_failed_recipe(Text text) {
  if (const Text rules = after(text, "error MSB8066: Custom build for '"); !rules.empty())
    return base_name(before(before(before(rules, "'"), ";"), ".rule"));
  if (!contains(before(text, " "), "make") || text.ends_with("(ignored)"))
    return std::nullopt;
  const Text rule = after(text, ": *** [");
  if (rule.empty())
    return std::nullopt;
  return last_part(before(rule, "]"), " ");
}

Text msbuild_project(Text text) {
  return consume_suffix(text, ".vcxproj]") ? base_name(last_part(text, "[")) : Text();
}

} // namespace culprit::parsing
