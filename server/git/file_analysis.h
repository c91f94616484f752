// file_analysis.h - What a file's changed lines mean: their functions and the names on them.
#pragma once
#include "storage/records/changes.h"
#include "storage/records/commit.h"

namespace culprit {

/// Given `file.lines` and both versions of the file, fills in the rest of `file`.
void analyse_file(FileChange &file, std::string_view old_text, std::string_view new_text);

} // namespace culprit
