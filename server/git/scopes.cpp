#include "server/git/scopes.h"

#include "storage/records/text.h"

#include <re2/re2.h>

#include <cstring>
#include <set>
#include <utility>

namespace culprit {
namespace {

enum class Role { Namespace, Type, Function, Other };

struct Head {
  Role role = Role::Other;
  std::string name;
};

/// `head` without what stands in <>, or in () other than the parentheses themselves.
std::string outline(std::string_view head) {
  std::string kept;
  int parens = 0;
  int angles = 0;
  for (const char c : head) {
    const size_t keyword = c == '<' ? kept.find("operator") : std::string::npos;
    const bool in_operator =
        keyword != std::string::npos && kept.find('(', keyword) == std::string::npos;
    parens -= c == ')' && parens > 0 ? 1 : 0;
    angles += c == '<' && parens == 0 && !in_operator ? 1 : 0;
    if (parens == 0 && angles == 0)
      kept += c == '\n' || c == '\t' || c == '\r' ? ' ' : c;
    angles -= c == '>' && parens == 0 && angles > 0 ? 1 : 0;
    parens += c == '(' ? 1 : 0;
  }
  return kept;
}

/// Whether an outline is one call of something in capitals, and no more.
bool is_macro_call(std::string_view head) {
  static const RE2 call(R"( *[A-Z_][A-Z0-9_]+ *\(\) *)");
  return RE2::FullMatch(head, call);
}

/// What the text before a brace or a semicolon declares, in the type or namespace `owner`.
Head classify(std::string_view text, std::string_view owner) {
  // Functions and classes can be in capitals too, but then no other name follows the parentheses.
  static const RE2 attribute(
      R"((^|[^\w:~])(?:[A-Z_][A-Z0-9_]+|__attribute__|__declspec|alignas|decltype|explicit) *\(\)([ *&]*[\w~]))");
  static const RE2 bracketed(R"(\[\[[^\]]*\]\])");
  static const RE2 qualifiers(R"(\)(?: *\b(?:const|noexcept|override|final)\b)+)");
  static const RE2 test(R"(\s*(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)\s*)");
  static const RE2 space(R"(\bnamespace\b *([\w:]*) *$|^ *extern\b[^\w]*$)");
  static const RE2 function(R"(^[^=(]*?((?:\w+ *:: *)*(?:operator\b *(?:\(\)|[^(]+)|~?\w+)) *\()");
  static const RE2 type(
      R"(\b(?:class|struct|union|enum) +(?:\w+ +)*?(\w+(?:::\w+)*) *(?:final *)?(?::[^:].*)?$)");
  constexpr size_t longest_head = 4096;

  std::string name;
  if (std::string suite; RE2::FullMatch(text, test, &suite, &name))
    return {Role::Function, suite + "." + name};
  std::string head = outline(text.substr(0, longest_head));
  RE2::GlobalReplace(&head, bracketed, " ");
  RE2::GlobalReplace(&head, qualifiers, ")");
  while (RE2::Replace(&head, attribute, R"(\1 \2)")) {
  }
  if (RE2::PartialMatch(head, function, &name)) {
    const bool is_keyword = parsing::is_any(name, {"static_assert", "void", "int", "bool", "char"});
    if (is_keyword || (is_macro_call(head) && name != owner))
      return {};
    return {Role::Function, without_spaces(name)};
  }
  if (RE2::PartialMatch(head, space, &name))
    return {Role::Namespace, name};
  if (RE2::PartialMatch(head, type, &name))
    return {Role::Type, name};
  return {};
}

/// True for the "a" of "Foo() : a{1}", whose brace does not open the body.
bool ends_in_initializer(std::string_view head) {
  static const RE2 initializer(R"((?s)\)\s*(?:noexcept\s*)?:[^:].*[\w>]\s*$)", RE2::Latin1);
  return RE2::PartialMatch(head, initializer);
}

bool may_hold_declarations(std::string_view head) {
  return parsing::contains_any(head, {"namespace", "class", "struct", "union", "enum", "extern"});
}

class Scanner {
public:
  Scanner(const std::string &text, const std::vector<int> &lines)
      : text_(text), unclaimed_(lines.begin(), lines.end()) {}

  std::vector<std::string> run() {
    for (char c = next(); c != '\0' && !unclaimed_.empty(); c = next()) {
      if (head_line_ == 0 || follows_macro(c)) {
        head_.clear();
        head_line_ = line_;
      }
      last_line_ = line_;
      parens_ += (c == '(' ? 1 : 0) - (c == ')' && parens_ > 0 ? 1 : 0);
      if (c == '{')
        open_brace();
      else if (c == '}')
        close_brace();
      else if (c == ';')
        end_declaration();
      else
        extend_head(c);
    }
    return std::move(found_);
  }

private:
  struct Open {
    Head head;
    int line = 0;
  };

  /// The next character that is no space and no part of a directive; '\0' at the end.
  char next() {
    spaced_ = false;
    for (bool in_directive = false; at_ < text_.size(); spaced_ = true) {
      const char c = text_[at_++];
      if (c == '\n') {
        ++line_;
        in_directive = in_directive && line_is_continued();
      } else if (c == '#') {
        in_directive = true;
      } else if (!in_directive && static_cast<unsigned char>(c) > ' ') {
        return c;
      }
    }
    return '\0';
  }

  bool line_is_continued() const {
    const std::string_view before = text_.substr(0, at_);
    return before.ends_with("\\\n") || before.ends_with("\\\r\n");
  }

  /// INITIALIZE_PASS(...) and its like end with no semicolon, and are no part of what comes next.
  bool follows_macro(char c) const {
    return line_ > last_line_ && parens_ == 0 && head_.ends_with(')') && is_name_char(c) &&
           is_macro_call(outline(head_));
  }

  Head classify_head() const {
    return classify(head_, open_.empty() ? std::string_view() : open_.back().head.name);
  }

  void extend_head(char c) {
    if (spaced_)
      head_ += ' ';
    head_ += c;
    if (c == ':' && (head_.ends_with("public:") || head_.ends_with("private:") ||
                     head_.ends_with("protected:")))
      head_line_ = 0;
  }

  /// #if can leave braces unbalanced, so one in the first column always ends the block.
  void skip_block() {
    for (int depth = 1; depth > 0;) {
      at_ += std::strcspn(text_.data() + at_, "{}#\n");
      const char c = next();
      if (c == '\0' || (c == '}' && text_[at_ - 2] == '\n'))
        return;
      depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    }
  }

  void open_brace() {
    if (parens_ > 0 || ends_in_initializer(head_)) {
      skip_block();
      head_ += "{}";
      return;
    }
    const int line = std::exchange(head_line_, 0);
    constexpr size_t deepest = 64;
    if (may_hold_declarations(head_) && open_.size() < deepest)
      if (Head head = classify_head(); head.role == Role::Namespace || head.role == Role::Type) {
        open_.push_back({std::move(head), line});
        return;
      }
    skip_block();
    end_function(line);
  }

  void close_brace() {
    head_line_ = parens_ = 0;
    if (open_.empty())
      return;
    const Open block = open_.back();
    open_.pop_back();
    if (block.head.role == Role::Type && holds_wanted_line(block.line))
      claim(block.head.name, block.line);
  }

  void end_declaration() {
    end_function(head_line_);
    head_line_ = parens_ = 0;
  }

  /// Naming a function is the slow part, so it is done only for those that are asked about.
  void end_function(int first_line) {
    if (holds_wanted_line(first_line))
      if (const Head head = classify_head(); head.role == Role::Function)
        claim(head.name, first_line);
  }

  bool holds_wanted_line(int first_line) const {
    return unclaimed_.lower_bound(first_line) != unclaimed_.upper_bound(line_);
  }

  void claim(const std::string &own_name, int first_line) {
    std::string name;
    for (const Open &outer : open_)
      name += outer.head.name.empty() ? "" : outer.head.name + "::";
    found_.push_back(name + own_name);
    unclaimed_.erase(unclaimed_.lower_bound(first_line), unclaimed_.upper_bound(line_));
  }

  std::string_view text_; ///< Followed by a NUL.
  std::set<int> unclaimed_;
  size_t at_ = 0;
  int line_ = 1, last_line_ = 1; ///< Of this character, and of the one before.
  bool spaced_ = false;
  std::string head_; ///< What was read since the last declaration ended.
  int head_line_ = 0, parens_ = 0;
  std::vector<Open> open_;
  std::vector<std::string> found_;
};

} // namespace

std::vector<std::string> enclosing_names(const std::string &bare, const std::vector<int> &lines) {
  return Scanner(bare, lines).run();
}

} // namespace culprit
