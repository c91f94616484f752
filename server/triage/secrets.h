// secrets.h - Does a line look as if it held a password, a token or a key?
//
// A compiler's logs and sources are full of words like "token" and "key", so a name alone is not
// enough: the value has to look the part as well.
#pragma once
#include <string_view>
#include <vector>

namespace culprit {

bool looks_secret(std::string_view line);
/// The parts of the line that do, as whole words. A quoted string is one word.
std::vector<std::string_view> secret_words(std::string_view line);

} // namespace culprit
