#include "server/git/source_text.h"

#include "storage/records/text.h"

#include <cstring>

namespace culprit {
namespace {

size_t past(std::string_view text, size_t from, std::string_view closer) {
  const size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

/// Where the comment that starts at `at` ends; `at` if none starts there.
size_t comment_end(std::string_view text, size_t at, Syntax syntax) {
  const std::string_view rest = text.substr(at);
  if (syntax == Syntax::CLike && rest.starts_with("/*"))
    return past(text, at + 2, "*/");
  const bool after_space = at == 0 || text[at - 1] == '\n' || text[at - 1] == ' ';
  if ((syntax == Syntax::CLike && rest.starts_with("//")) ||
      (syntax == Syntax::HashComments && rest.starts_with('#') && after_space))
    return past(text, at, "\n");
  return at;
}

/// Where the literal that the quote at `at` opens ends. An unclosed one ends with its line.
size_t literal_end(std::string_view text, size_t at, Syntax syntax) {
  const char quote = text[at];
  if (syntax == Syntax::CLike && quote == '"' && at > 0 && text[at - 1] == 'R') {
    constexpr size_t longest_delimiter = 16;
    const std::string_view head = text.substr(at + 1, longest_delimiter + 1);
    if (const size_t open = head.find('('); open != std::string_view::npos)
      return past(text, at, ")" + std::string(head.substr(0, open)) + "\"");
  }
  for (++at; at < text.size() && text[at] != quote && text[at] != '\n'; ++at)
    at += text[at] == '\\' ? 1 : 0;
  return std::min(at + 1, text.size());
}

void fill(std::string &text, size_t from, size_t to, char with) {
  for (; from < to; ++from)
    text[from] = text[from] == '\n' ? '\n' : with;
}

} // namespace

Syntax syntax_of(std::string_view path) {
  constexpr std::array<std::string_view, 14> c_like = {
      "c", "cc", "cpp", "cxx", "cu", "def", "h", "hh", "hip", "hpp", "inc", "m", "mm", "td"};
  constexpr std::array<std::string_view, 4> hash = {"cfg", "cmake", "py", "sh"};
  const std::string_view extension = path.substr(path.rfind('.') + 1);
  if (contains(c_like, extension))
    return Syntax::CLike;
  return contains(hash, extension) || path.ends_with("CMakeLists.txt") ? Syntax::HashComments
                                                                       : Syntax::Plain;
}

SourceText mask_source(std::string_view text, Syntax syntax) {
  SourceText masked{std::string(text), std::string(text)};
  const char *openers = "/#\"'";
  // strcspn() is vectorized. It also stops at a NUL, which is then stepped over.
  for (size_t at = 0; (at += std::strcspn(masked.code.c_str() + at, openers)) < text.size();) {
    const char c = text[at];
    size_t end = at;
    if (c == '/' || c == '#') {
      end = comment_end(text, at, syntax);
      fill(masked.code, at, end, ' ');
      fill(masked.bare, at, end, ' ');
    } else if (c == '"' || (c == '\'' && (at == 0 || !is_name_char(text[at - 1])))) {
      end = literal_end(text, at, syntax);
      fill(masked.bare, at, end, SourceText::quoted);
    }
    at = std::max(end, at + 1);
  }
  return masked;
}

} // namespace culprit
