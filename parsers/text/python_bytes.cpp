#include "parsers/text/python_bytes.h"

namespace culprit::parsing {

std::vector<std::string> python_bytes_lines(Text text) {
  if (!(consume(text, "b'") || consume(text, "b\"")) || !contains(text, "\\n"))
    return {};
  if (ends_with_any(text, {"'", "\""}))
    text.remove_suffix(1);
  std::vector<std::string> lines(1);
  while (!text.empty()) {
    lines.back() += consume_while(text, [](char c) { return c != '\\'; });
    if (consume(text, "\\n")) {
      lines.emplace_back();
    } else if (consume(text, "\\t")) {
      lines.back() += '\t';
    } else if (consume(text, "\\x")) {
      Text digits = text.substr(0, 2);
      text.remove_prefix(digits.size());
      if (const int byte = consume_number(digits, 16).value_or(0); byte >= ' ')
        lines.back() += static_cast<char>(byte);
    } else if (!consume(text, "\\r") && consume(text, "\\") && !text.empty()) {
      lines.back() += text.front();
      text.remove_prefix(1);
    }
  }
  return lines;
}

} // namespace culprit::parsing
