#include "server/triage/shell.h"

#include "parsers/text/decode.h"
#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit {
namespace {

std::string quoted(std::string_view text) {
  const auto is_plain = [](char c) { return is_name_char(c) || has("-+./:=,@%", {&c, 1}); };
  if (std::ranges::all_of(text, is_plain) && !text.starts_with('=')) // zsh expands "=name".
    return std::string(text);
  std::string word = "'";
  for (const char c : text)
    word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  return word + "'";
}

} // namespace

bool is_pastable(std::string_view text) {
  static const RE2 unsafe(R"([\p{Cc}\p{Cf}\x{2028}\x{2029}\x{FFFD}])");
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }) ||
         !RE2::PartialMatch(valid_utf8(text), unsafe);
}

std::string shell_word(std::string_view text) {
  if (text.empty())
    return "''";
  std::string word;
  for (bool first = true; const std::string_view piece : split(text, {&checkout_mark, 1})) {
    word += (first ? "" : "\"$PWD\"") + quoted(piece);
    first = false;
  }
  return word;
}

} // namespace culprit
