// scopes.h - Which function is this line in?
//
// Git's hunk headers name the previous function when a change starts at a signature, and "public:"
// for a method inside a class, so the file itself is read. This is a brace matcher rather than a
// parser: it needs no headers or flags, and tolerates code that does not compile.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

/// A function or a type, from the first line of its signature to its closing brace.
struct Scope {
  std::string name; ///< Qualified by what encloses it, without template arguments.
  int first_line = 0, last_line = 0;
};

/// `bare` is SourceText::bare of a C-like file. An inner scope comes before the one around it.
std::vector<Scope> find_scopes(std::string_view bare);

/// The names of the innermost scopes around `lines`.
std::vector<std::string> enclosing_names(const std::vector<Scope> &scopes,
                                         const std::vector<int> &lines);

} // namespace culprit
