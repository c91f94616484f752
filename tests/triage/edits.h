// edits.h - Changes to weigh, made without a repository.
#pragma once
#include "server/git/file_analysis.h"
#include "server/triage/index.h"
#include "storage/records/text.h"

namespace culprit {

/// A commit that appends `added` to a file that holds `kept`, in place of `removed`.
inline Changes edit(const std::string &path, const std::string &added,
                    const std::string &removed = "", const std::string &kept = "int kept;") {
  FileChange file{.path = path};
  for (const auto &[text, is_added] : {std::pair(removed, false), {added, true}})
    for (int number = 2; const std::string_view line : split(text, "\n"))
      file.lines.push_back({number++, is_added, std::string(line)});
  analyse_file(file, kept + "\n" + removed, kept + "\n" + added);
  index_lines(file);
  return {true, {file}};
}

} // namespace culprit
