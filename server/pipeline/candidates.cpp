#include "server/pipeline/candidates.h"

#include "server/triage/areas.h"
#include "server/triage/reach.h"

namespace culprit {

Candidates::Entry &Candidates::entry(const Repository &repository, const std::string &sha) {
  Entry &entry = cache_[sha];
  if (entry.changes && entry.changes->known)
    return entry;
  entry.changes = std::make_shared<Changes>(repository.changed_files(sha));
  size_ += 1 + entry.changes->files.size();
  size_ += repository.read_files(*entry.changes, [&](const std::string &path) {
    return areas_need_functions(layout_.areas, path);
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
    size_ += repository.read_files(
        *found.changes, [&](const std::string &path) { return needs_lines(path, clues, layout_); });
    loaded.push_back({commit, found.changes, found.touches});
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
