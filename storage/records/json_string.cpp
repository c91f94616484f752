#include "storage/records/json_string.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace culprit {
namespace {

/// How many bytes at the front stand for themselves: ASCII, but no control or backslash.
size_t plain_length(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  size_t at = 0;
  for (std::uint64_t word = 0; at + sizeof word <= text.size(); at += sizeof word) {
    std::memcpy(&word, text.data() + at, sizeof word);
    // Among ASCII bytes, only those that are sought wrap around when subtracted from.
    if (((word | (word - ones * ' ') | ((word ^ (ones * '\\')) - ones)) & (ones * 0x80)) != 0)
      break;
  }
  while (at < text.size() && static_cast<signed char>(text[at]) >= ' ' && text[at] != '\\')
    ++at;
  return at;
}

/// The code unit of a leading \uXXXX, or -1.
UChar32 code_unit(std::string_view text) {
  std::uint16_t unit = 0;
  return text.size() >= 6 && text.starts_with("\\u") &&
                 std::from_chars(&text[2], text.data() + 6, unit, 16).ptr == text.data() + 6
             ? unit
             : -1;
}

// These two return how many bytes they took, which is 0 for a fault.

size_t take_escape(std::string_view text, std::string &out) {
  constexpr std::string_view letters = "n\"\\tr/bf", meanings = "\n\"\\\t\r/\b\f";
  for (size_t i = 0; i < letters.size() && text.size() > 1; ++i)
    if (text[1] == letters[i]) {
      out += meanings[i];
      return 2;
    }
  UChar32 point = code_unit(text);
  const UChar32 trail = U16_IS_LEAD(point) ? code_unit(text.substr(6)) : -1;
  if (U16_IS_TRAIL(trail))
    point = U16_GET_SUPPLEMENTARY(point, trail);
  if (point < 0 || U_IS_SURROGATE(point))
    return 0;
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, point);
  out.append(bytes, size);
  return size == U8_MAX_LENGTH ? 12 : 6;
}

size_t take_character(std::string_view text, std::string &out) {
  size_t size = 0;
  UChar32 point = 0;
  U8_NEXT(text.data(), size, text.size(), point); // NOLINT(bugprone-inc-dec-in-conditions)
  if (point < ' ')
    return 0;
  out += text.substr(0, size);
  return size;
}

} // namespace

size_t json_string_length(std::string_view text) {
  for (size_t at = text.find('"'); at != std::string_view::npos; at = text.find('"', at + 1)) {
    const size_t backslashes = at - (text.substr(0, at).find_last_not_of('\\') + 1);
    if (backslashes % 2 == 0)
      return at;
  }
  return text.size();
}

bool decode_json_string(std::string_view &text, size_t bytes, std::string &out) {
  const size_t left = text.size() - std::min(bytes, text.size());
  while (text.size() > left) {
    size_t taken = plain_length(text.substr(0, text.size() - left));
    if (taken > 0)
      out += text.substr(0, taken);
    else
      taken = text.front() == '\\' ? take_escape(text, out) : take_character(text, out);
    if (taken == 0)
      return false;
    text.remove_prefix(taken);
  }
  return true;
}

} // namespace culprit
