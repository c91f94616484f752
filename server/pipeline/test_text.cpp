#include "server/pipeline/test_text.h"

#include "storage/records/text.h"

namespace culprit {

std::string read_test_text(const Repository &repository, const std::string &sha,
                           const std::string &sole_project, const Clues &clues,
                           const Layout &layout) {
  if (clues.test.empty() || clues.projects.size() > 1)
    return "";
  const bool at_top = clues.projects.empty() || clues.projects[0] == sole_project;
  const std::string top = at_top ? "" : clues.projects[0] + "/";
  for (std::string_view pattern : layout.test_folders) {
    const bool each = parsing::consume_suffix(pattern, "/*");
    const std::string folder = top + std::string(pattern);
    for (const std::string &root : each ? repository.subfolders(sha, folder) : std::vector{folder})
      if (std::optional<std::string> text = repository.file_text(sha, root + "/" + clues.test))
        return std::move(*text);
  }
  return "";
}

} // namespace culprit
