// command_words.h - Cuts a command, as a log shows it, back into its words.
#pragma once
#include "parsers/text/strings.h"

#include <string>
#include <vector>

namespace culprit::parsing {

using Words = std::vector<std::string>;

/// Stands in a word where the shell would have put something that the log does not show.
constexpr char unknown_text = '\x1A';

/// The words of each command of a shell line, which `&&`, `;`, `|` and the like separate. Empty if
/// a quote is left open.
std::vector<Words> shell_commands(Text line);

/// The strings of Python's repr() of a list, or of one string. Nothing if `text` is cut short.
std::optional<Words> python_strings(Text text);

} // namespace culprit::parsing
