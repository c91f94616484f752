#include "server/github/patch.h"

#include "storage/records/text.h"

#include <re2/re2.h>

namespace culprit::github {
namespace {

/// How many lines of the new version come before the hunk that `line` heads.
std::optional<size_t> lines_before_hunk(std::string_view line) {
  static const RE2 header(R"(^@@ -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d+))? @@)", RE2::Latin1);
  size_t start = 0;
  std::string count;
  if (!RE2::PartialMatch(line, header, &start, &count))
    return std::nullopt;
  return count == "0" || start == 0 ? start : start - 1; // An empty range names the line before it.
}

} // namespace

std::optional<Unpatched> unpatch(std::string_view new_text, std::string_view patch) {
  const std::vector<std::string_view> lines = split(new_text, "\n");
  Unpatched result;
  size_t used = 0;
  int old_count = 0;
  const auto add_old = [&](std::string_view line) {
    result.old_text.append(line).push_back('\n');
    ++old_count;
  };
  for (const std::string_view line : split(patch, "\n")) {
    if (line.starts_with('@')) {
      const std::optional<size_t> before = lines_before_hunk(line);
      if (!before || *before < used || *before > lines.size())
        return std::nullopt;
      while (used < *before)
        add_old(lines[used++]);
    } else if (line.starts_with('-')) {
      add_old(line.substr(1));
      result.lines.push_back({old_count, false, std::string(line.substr(1))});
    } else if (line.starts_with('+') || line.starts_with(' ')) {
      if (used++ == lines.size())
        return std::nullopt;
      if (line.starts_with('+'))
        result.lines.push_back({static_cast<int>(used), true, std::string(line.substr(1))});
      else
        add_old(lines[used - 1]);
    }
  }
  while (used < lines.size())
    add_old(lines[used++]);
  return result;
}

std::string added_text(std::string_view patch) {
  std::string text;
  for (const std::string_view line : split(patch, "\n"))
    if (line.starts_with('+'))
      text.append(line.substr(1)).push_back('\n');
  return text;
}

} // namespace culprit::github
