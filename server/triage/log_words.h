// log_words.h - The words and file names of a failure, and the words of the failing test itself.
#pragma once
#include "server/triage/clues.h"

namespace culprit {

/// The lines of the failure's output that may say something, without commands and bounded in size.
std::vector<std::string_view> output_lines(const Failure &failure);
/// `line` with only the last part of each path. The rest is mostly the worker's own layout.
std::string without_folders(std::string_view line);

/// The files that the output names, normalized.
std::vector<std::string> files_in_output(const Failure &failure);

/// Sorted by `word`. `clues` has its test and its file.
std::vector<WordClue> words_of_failure(const Clues &clues);
TestWords words_of_test(std::string_view text, const Clues &clues);

/// Whether the failure has the last and most telling word of `name`: "objcopy" of "llvm-objcopy".
bool mentions(const Clues &clues, std::string_view name);

} // namespace culprit
