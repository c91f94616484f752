// strings.h - Slicing of text without copies or locales.
#pragma once
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace culprit::parsing {

using Text = std::string_view;
using Texts = std::initializer_list<Text>;
constexpr size_t npos = Text::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }
constexpr bool is_word(char c) { return is_digit(c) || is_letter(c) || c == '_'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Removes the leading characters that satisfy `wanted`, and returns them.
template <class Predicate> constexpr Text consume_while(Text &text, Predicate wanted) {
  size_t size = 0;
  while (size < text.size() && wanted(text[size]))
    ++size;
  const Text taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

constexpr bool consume(Text &text, Text prefix) {
  if (!text.starts_with(prefix))
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool consume_suffix(Text &text, Text suffix) {
  if (!text.ends_with(suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Leaves `text` alone unless it starts with a number that fits in `Number`.
template <class Number = int> std::optional<Number> consume_number(Text &text, int base = 10) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc())
    return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

template <class Number = int> std::optional<Number> leading_number(Text text) {
  return consume_number<Number>(text);
}

constexpr Text trim(Text text) {
  consume_while(text, is_blank);
  while (!text.empty() && is_blank(text.back()))
    text.remove_suffix(1);
  return text;
}

constexpr bool contains(Text text, Text part) { return text.find(part) != npos; }

inline bool contains_any(Text text, Texts parts) {
  return std::ranges::any_of(parts, [&](Text part) { return contains(text, part); });
}
inline bool starts_with_any(Text text, Texts parts) {
  return std::ranges::any_of(parts, [&](Text part) { return text.starts_with(part); });
}
inline bool ends_with_any(Text text, Texts parts) {
  return std::ranges::any_of(parts, [&](Text part) { return text.ends_with(part); });
}
inline bool is_any(Text text, Texts options) {
  return std::ranges::find(options, text) != options.end();
}

/// The text up to the first `marker`, or all of it.
constexpr Text before(Text text, Text marker) { return text.substr(0, text.find(marker)); }

/// The text past the first `marker`, or none of it.
constexpr Text after(Text text, Text marker) {
  const size_t at = text.find(marker);
  return at == npos ? Text() : text.substr(at + marker.size());
}

/// The text past the last of any of `separators`, or all of it.
constexpr Text last_part(Text text, Text separators) {
  return text.substr(text.find_last_of(separators) + 1);
}

constexpr Text base_name(Text path) { return last_part(path, "/\\"); }

} // namespace culprit::parsing
