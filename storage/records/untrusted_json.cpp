#include "storage/records/untrusted_json.h"

#include "storage/records/json.h"

namespace culprit {
namespace {

void check_shape(std::string_view text) {
  constexpr int deepest = 64;
  constexpr int most_values = 500'000;
  int depth = 0;
  int values = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"')
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += text[at] == '\\' ? 1 : 0;
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    values += c == ',' || c == '[' || c == '{' ? 1 : 0;
    if (depth > deepest)
      throw JsonError("it nests more than 64 levels deep");
    if (values > most_values)
      throw JsonError("it holds more than 500,000 values");
    if (c == '\0')
      throw JsonError("it holds a NUL byte");
  }
}

} // namespace

Json parse_untrusted(std::string_view text) {
  check_shape(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception &error) {
    std::string_view message = error.what(); // "[its id] what is wrong; last read: a whole log"
    message.remove_prefix(message.find("] ") + 2);
    throw JsonError(
        std::string(message.substr(0, std::min(message.find("; last read"), size_t{200}))));
  }
}

} // namespace culprit
