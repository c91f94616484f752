// text.h - Small text operations that logs, diffs and sentences share.
#pragma once
#include "parsers/text/strings.h"
#include "storage/records/basics.h"

namespace culprit {

/// parsing::is_word() as a table, since whole source files pass through it.
inline bool is_name_char(char c) {
  static constexpr std::array<bool, 256> table = [] {
    std::array<bool, 256> is{};
    for (int i = 0; i < 128; ++i)
      is[i] = parsing::is_word(static_cast<char>(i));
    return is;
  }();
  return table[static_cast<unsigned char>(c)];
}

/// Calls `visit` with each identifier of `text` that is long enough to mean something. Logs and
/// diffs are compared by these names, so both sides must cut them the same way.
template <class Visit> void for_each_name(std::string_view text, Visit visit) {
  constexpr size_t shortest = 3;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t start = at;
    while (at < text.size() && is_name_char(text[at]))
      ++at;
    if (at - start >= shortest && text[start] > '9')
      visit(text.substr(start, at - start));
  }
}

inline bool has(std::string_view text, std::string_view part) {
  return parsing::contains(text, part);
}

std::string_view trim(std::string_view text);
/// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// How many bytes the two have in common at their start, and at their end.
size_t common_start(std::string_view a, std::string_view b);
size_t common_end(std::string_view a, std::string_view b);
std::string lowercase(std::string_view text);
std::string without_spaces(std::string_view text);
/// At most `bytes` of `text`, cut between characters, with "..." where something was cut.
std::string shorten(std::string_view text, size_t bytes);
/// "1 build", "2 builds".
std::string count_of(std::int64_t count, std::string_view noun);
/// `text` as a Markdown code span on one line, which nothing in `text` can break out of.
std::string code_span(std::string_view text);
/// The longest run of backticks in `text`.
size_t backtick_run(std::string_view text);
/// "2024-11-07T19:02:11Z".
std::string iso_time(Time time);
std::optional<Time> parse_iso_time(const std::string &text);
/// A probability for people. It is an estimate, so it never reads as 0% or 100%.
std::string percent(double probability);

} // namespace culprit
