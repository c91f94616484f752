#include "server/pipeline/candidates.h"

#include "server/triage/areas.h"
#include "server/triage/index.h"
#include "server/triage/log_words.h"
#include "server/triage/reach.h"
#include "server/triage/test_location.h"

namespace culprit {
namespace {

/// Empty in the monorepo, and in a repository of no known project.
std::string sole_project(const Repository &repository, const std::string &sha,
                         const Layout &layout) {
  for (const Project &project : layout.projects)
    if (!project.marker.empty() && repository.has_path(sha, project.marker))
      return project.name;
  return "";
}

/// Reads the unread files that `wanted` picks, and returns how many lines that was.
template <class Wanted>
size_t read_lines(const Repository &repository, Changes &changes, Wanted wanted) {
  size_t lines = 0;
  for (FileChange &file : changes.files)
    if (!file.read && wanted(file)) {
      repository.read_file(file);
      index_lines(file);
      lines += file.lines.size();
    }
  return lines;
}

} // namespace

Candidates::Entry &Candidates::entry(const Repository &repository, const std::string &sha) {
  Entry &entry = cache_[sha];
  if (entry.changes && entry.changes->known)
    return entry;
  entry.changes = std::make_shared<Changes>(repository.changed_files(sha));
  size_ += 1 + entry.changes->files.size();
  const std::string project = sole_project(repository, sha, layout_);
  for (FileChange &file : entry.changes->files)
    file.sole_project = project;
  index_commit(*entry.changes, repository.message(sha));
  size_ += read_lines(repository, *entry.changes, [&](const FileChange &file) {
    return areas_need_functions(layout_.areas, file.path);
  });
  entry.touches = find_touches(layout_.areas, *entry.changes);
  return entry;
}

Candidate Candidates::load(const Repository &repository, const Commit &commit) {
  const Entry &found = entry(repository, commit.sha);
  return {commit, found.changes, found.touches};
}

std::vector<Candidate> Candidates::load(const Repository &repository,
                                        const std::vector<Commit> &commits, const Clues &clues) {
  std::vector<Candidate> loaded;
  loaded.reserve(commits.size());
  for (const Commit &commit : commits) {
    const Entry &found = entry(repository, commit.sha);
    size_ += read_lines(repository, *found.changes,
                        [&](const FileChange &file) { return needs_lines(file, clues, layout_); });
    loaded.push_back({commit, found.changes, found.touches});
  }
  // What one test of a crowd exercises says little about them all, and thousands take long to read.
  constexpr int largest_crowd = 50;
  if (!loaded.empty() && clues.crowd <= largest_crowd) {
    const std::string &sha = commits.back().sha;
    const std::string path = locate_test(
        clues.failure, [&](const std::string &other) { return repository.has_path(sha, other); });
    const std::string text = path.empty() ? "" : repository.file_text(sha, path).value_or("");
    loaded.back().test_words = std::make_shared<std::vector<WordClue>>(words_of_test(text, clues));
  }
  return loaded;
}

void Candidates::trim() {
  constexpr size_t largest = 300'000; // About 80 MB.
  if (size_ <= largest)
    return;
  cache_.clear();
  size_ = 0;
}

} // namespace culprit
