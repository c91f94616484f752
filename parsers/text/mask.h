// mask.h - Removes from text what differs between builders and between runs.
#pragma once
#include "parsers/text/strings.h"

#include <string>
#include <vector>

namespace culprit::parsing {

/// `text` with each path cut to its file name and its position dropped, numbers, addresses and
/// temporary names replaced by '#', and one style of quote and of space.
std::string mask(Text text);

void replace_all(std::string &text, Text from, Text to);

/// `text` with each run of blanks made one space.
std::string squeeze(Text text);

/// The components of a path with either kind of slash, "." and ".." resolved.
std::vector<Text> path_parts(Text path);

/// The part of `path` that every checkout shares: from its LLVM subproject on where it has one,
/// else the file name.
std::string portable_path(Text path);

/// At most `bytes` of `text`, ending in "..." if that is not all, and never in half a character.
std::string shorten(Text text, size_t bytes);

/// A name from the log as a result may hold it: valid UTF-8 of bounded length.
std::string valid_name(Text text);

/// `text` as a summary cites it: squeezed, shortened, with short paths and in backquotes.
std::string cite(Text text);

/// `text` as a clause of a summary: like cite(), but longer and bare.
std::string brief(Text text);

} // namespace culprit::parsing
