// pattern.h - A built-in regular expression.
//
// Patterns match bytes, so that a line which is not UTF-8 still matches. They cost far more than
// a literal, so they are for lines that a clue has already picked out.
#pragma once
#include "parsers/text/strings.h"

#include <array>
#include <memory>

namespace re2 {
class RE2;
}

namespace culprit::parsing {

class Pattern {
public:
  /// The whole match, then each group. A group that took no part is empty.
  using Groups = std::array<Text, 6>;

  explicit Pattern(const char *expression);
  ~Pattern();

  bool found_in(Text text) const;
  std::optional<Groups> search(Text text) const;

private:
  std::unique_ptr<const re2::RE2> compiled_;
};

} // namespace culprit::parsing
