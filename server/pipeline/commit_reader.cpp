#include "server/pipeline/commit_reader.h"

#include "server/triage/areas.h"
#include "server/triage/index.h"
#include "server/triage/log_words.h"
#include "server/triage/reach.h"
#include "server/triage/test_location.h"

#include <fmt/core.h>

namespace culprit {
namespace {

void read_file(const Repository &repository, FileChange &file) {
  repository.read_file(file);
  index_lines(file);
}

std::string find_test(const Repository &repository, const std::string &sha, const Clues &clues,
                      const Layout &layout) {
  const auto has_path = [&](const std::string &path) { return repository.has_path(sha, path); };
  if (std::string path = locate_test(clues.failure, has_path); !path.empty() || clues.test.empty())
    return path;
  const std::string project = clues.projects.empty() ? "" : clues.projects.front() + "/";
  for (const std::string &folder : layout.test_folders)
    for (const std::string &top : {project, std::string()})
      if (std::string path = fmt::format("{}{}/{}", top, folder, clues.test); has_path(path))
        return path;
  return "";
}

} // namespace

std::string find_sole_project(const Repository &repository, const std::string &sha,
                              const Layout &layout) {
  for (const Project &project : layout.projects)
    if (!project.marker.empty() && repository.has_path(sha, project.marker))
      return project.name;
  return "";
}

Changes read_commit(const Repository &repository, const std::string &sha,
                    const std::string &sole_project, const Layout &layout) {
  Changes changes = repository.changed_files(sha);
  for (FileChange &file : changes.files) {
    file.sole_project = sole_project;
    if (areas_need_functions(layout.areas, file.path))
      read_file(repository, file);
  }
  index_commit(changes, repository.message(sha));
  return changes;
}

bool lacks_evidence(const Changes &changes, const Clues &clues, const Layout &layout) {
  return std::ranges::any_of(changes.files, [&](const FileChange &file) {
    return (!file.read || !changes.tests_sampled) && needs_lines(file, clues, layout);
  });
}

void read_evidence(const Repository &repository, Changes &changes, const Clues &clues,
                   const Layout &layout) {
  for (FileChange &file : changes.files)
    if (!file.read && needs_lines(file, clues, layout))
      read_file(repository, file);
  if (changes.tests_sampled)
    return;
  for (const FileChange *test : sample_of_tests(changes))
    index_test_lines(changes, repository.changed_lines(*test));
  changes.tests_sampled = true;
}

std::shared_ptr<const TestWords> read_test_words(const Repository &repository,
                                                 const std::string &sha, const Clues &clues,
                                                 const Layout &layout) {
  const std::string path = find_test(repository, sha, clues, layout);
  const std::optional<std::string> text =
      path.empty() ? std::nullopt : repository.file_text(sha, path);
  return text ? std::make_shared<TestWords>(words_of_test(*text, clues)) : nullptr;
}

} // namespace culprit
