// source_text.h - Source files with their comments and string literals told apart from code.
//
// A name in a comment cannot break a build, a name in a string may be what a test saw, and a brace
// in either is no brace. Both copies made here keep every offset of the original.
#pragma once
#include <string>
#include <string_view>

namespace culprit {

enum class Syntax { CLike, HashComments, Plain };
Syntax syntax_of(std::string_view path);

struct SourceText {
  static constexpr char quoted = '\1';
  std::string code; ///< Comments are spaces.
  std::string bare; ///< As `code`, with `quoted` for each byte inside a literal.
};

SourceText mask_source(std::string_view text, Syntax syntax);

} // namespace culprit
