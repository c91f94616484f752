#include "storage/records/text.h"

#include <fmt/core.h>

#include <cctype>
#include <ctime>

namespace culprit {
namespace {
constexpr std::string_view spaces = " \t\r\n\f\v";
} // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos)
    return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

size_t common_start(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t same = 0;
  for (const size_t step : {1024, 1})
    while (same + step <= most && a.substr(same, step) == b.substr(same, step))
      same += step;
  return same;
}

size_t common_end(std::string_view a, std::string_view b) {
  const size_t most = std::min(a.size(), b.size());
  size_t same = 0;
  for (const size_t step : {1024, 1})
    while (same + step <= most &&
           a.substr(a.size() - same - step, step) == b.substr(b.size() - same - step, step))
      same += step;
  return same;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char &c : lower)
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string without_spaces(std::string_view text) {
  std::string dense(text);
  std::erase_if(dense, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
  return dense;
}

std::string shorten(std::string_view text, size_t bytes) {
  if (text.size() <= bytes)
    return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U)
    --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

size_t backtick_run(std::string_view text) {
  size_t longest = 0;
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

std::string code_span(std::string_view text) {
  constexpr size_t longest = 300;
  std::string line = shorten(trim(text), longest);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  const size_t run = backtick_run(line);
  if (run == 0 && !line.empty())
    return "`" + line + "`";
  return fmt::format("{0} {1} {0}", std::string(run + 1, '`'), line);
}

std::string iso_time(Time time) {
  const std::time_t seconds = std::clamp<Time>(time, 0, 253'402'300'799); // Four-digit years.
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts))};
}

std::optional<Time> parse_iso_time(const std::string &text) {
  std::tm parts{};
  const char *end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts);
  if (!end || *end != '\0')
    return std::nullopt;
  const Time offset = parts.tm_gmtoff;
  return timegm(&parts) - offset;
}

std::string percent(double probability) {
  if (probability > 0.99)
    return "over 99%";
  if (probability < 0.01)
    return "under 1%";
  return fmt::format("{}%", static_cast<int>(probability * 100));
}

} // namespace culprit
