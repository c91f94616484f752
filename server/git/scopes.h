// scopes.h - Which function is this line in?
//
// Git's hunk headers name the previous function when a change starts at a signature, and "public:"
// for a method inside a class, so the file itself is read. This is a brace matcher rather than a
// parser: it needs no headers or flags, and tolerates code that does not compile.
#pragma once
#include <string>
#include <vector>

namespace culprit {

/// The innermost functions or types around `lines`, qualified by what encloses them and without
/// template arguments. A function reaches from the first line of its signature to its closing
/// brace. `bare` is SourceText::bare of a C-like file.
std::vector<std::string> enclosing_names(const std::string &bare, const std::vector<int> &lines);

} // namespace culprit
