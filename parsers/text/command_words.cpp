#include "parsers/text/command_words.h"

namespace culprit::parsing {
namespace {

char take(Text &text) {
  const char c = text.front();
  text.remove_prefix(1);
  return c;
}

/// Appends one character from outside single quotes. A backslash before an ordinary character
/// stays, since that is a Windows path far more often than an escape.
void read_unquoted(Text &text, std::string &word, Text escapable) {
  const char c = take(text);
  if (c == '\\' && !text.empty() && contains(escapable, text.substr(0, 1)))
    word += take(text);
  else
    word += c == '$' || c == '`' ? unknown_text : c;
}

bool ends_word(char c) { return is_blank(c) || contains("&|;()<>", {&c, 1}); }

std::optional<std::string> read_word(Text &text) {
  std::string word;
  while (!text.empty() && !ends_word(text.front())) {
    if (consume(text, "'")) {
      word += consume_while(text, [](char c) { return c != '\''; });
      if (!consume(text, "'"))
        return std::nullopt;
    } else if (consume(text, "\"")) {
      while (!text.empty() && text.front() != '"')
        read_unquoted(text, word, "\"\\$`");
      if (!consume(text, "\""))
        return std::nullopt;
    } else {
      read_unquoted(text, word, "\"\\$`' &|;()<>*?#");
    }
  }
  return word;
}

char read_python_escape(Text &text) {
  const char c = take(text);
  if (Text digits = text.substr(0, 2); c == 'x' && digits.size() == 2) {
    text.remove_prefix(2);
    return static_cast<char>(consume_number(digits, 16).value_or(unknown_text));
  }
  return c == '\\' || c == '\'' || c == '"' ? c : unknown_text;
}

std::optional<std::string> read_python_string(Text &text) {
  consume_while(text, [](char c) { return c == 'b' || c == 'u'; });
  if (!starts_with_any(text, {"'", "\""}))
    return std::nullopt;
  const char quote = take(text);
  std::string value;
  while (!text.empty()) {
    const char c = take(text);
    if (c == quote)
      return value;
    value += c == '\\' && !text.empty() ? read_python_escape(text) : c;
  }
  return std::nullopt;
}

} // namespace

std::vector<Words> shell_commands(Text line) {
  std::vector<Words> commands(1);
  while (true) {
    const Text gap = trim(consume_while(line, ends_word));
    if (line.empty())
      break;
    const bool redirects = contains_any(gap, {"<", ">"});
    if (!gap.empty() && !redirects)
      commands.emplace_back();
    std::optional<std::string> word = read_word(line);
    if (!word)
      return {};
    const bool is_descriptor = word->size() == 1 && line.starts_with('>');
    if (!redirects && !is_descriptor)
      commands.back().push_back(std::move(*word));
  }
  std::erase(commands, Words());
  return commands;
}

std::optional<Words> python_strings(Text text) {
  const bool list = consume(text, "[");
  Words words;
  do {
    std::optional<std::string> word = read_python_string(text);
    if (!word)
      return std::nullopt;
    words.push_back(std::move(*word));
  } while (list && consume(text, ", "));
  return text == (list ? "]" : "") ? std::optional(words) : std::nullopt;
}

} // namespace culprit::parsing
