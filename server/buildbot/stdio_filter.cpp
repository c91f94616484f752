#include "server/buildbot/stdio_filter.h"

namespace culprit {

std::string StdioFilter::filter(std::string_view lines) {
  std::string text;
  text.reserve(lines.size());
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
    lines.remove_prefix(line.size());
    if (line == "h environment:\n")
      in_environment_ = true;
    else if (!line.starts_with('h') || line.starts_with("h using PTY:"))
      in_environment_ = false;
    if (!in_environment_)
      text += line.substr(line == "\n" ? 0 : 1);
  }
  return text;
}

} // namespace culprit
