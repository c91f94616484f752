#include "server/pipeline/candidates.h"

#include "server/pipeline/commit_reader.h"
#include "server/triage/areas.h"

#include <atomic>
#include <future>
#include <ranges>

namespace culprit {
namespace {

/// Calls `work(repository, i)` for each i below `count`, on several threads if that pays.
template <class Work> void share_out(const Repository &repository, size_t count, Work work) {
  constexpr size_t batch = 8; // Neighbouring commits unpack the same files.
  constexpr size_t most_threads = 4;
  std::atomic<size_t> next = 0;
  const auto take_batches = [&](const Repository &own) {
    for (size_t first = 0; (first = next.fetch_add(batch)) < count;)
      for (size_t i = first; i < std::min(first + batch, count); ++i)
        work(own, i);
  };
  const auto threads =
      std::min<size_t>({std::thread::hardware_concurrency(), most_threads, count / batch});
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < threads; ++i)
    helpers.push_back(
        std::async(std::launch::async, [&, own = repository.reopen()] { take_batches(own); }));
  take_batches(repository);
  for (std::future<void> &helper : helpers)
    helper.get();
}

/// In files and lines.
size_t size_of(const Changes &changes) {
  size_t size = 1 + changes.files.size();
  for (const FileChange &file : changes.files)
    size += file.lines.size();
  return size;
}

} // namespace

void Candidates::complete(const Repository &repository, const std::vector<Commit> &commits,
                          const Clues *clues) {
  std::vector<std::pair<const std::string *, Entry *>> lacking; // Newest first, as git packs them.
  for (const Commit &commit : std::views::reverse(commits))
    if (Entry &entry = cache_[commit.sha];
        !entry.known() || (clues && lacks_evidence(*entry.changes, *clues, layout_)))
      lacking.emplace_back(&commit.sha, &entry);
  if (lacking.empty())
    return;
  const std::string project = find_sole_project(repository, commits.back().sha, layout_);
  share_out(repository, lacking.size(), [&](const Repository &own, size_t i) {
    const auto [sha, entry] = lacking[i];
    if (!entry->known()) {
      entry->changes = std::make_shared<Changes>(read_commit(own, *sha, project, layout_));
      entry->touches = find_touches(layout_.areas, *entry->changes);
    }
    if (clues && lacks_evidence(*entry->changes, *clues, layout_))
      read_evidence(own, *entry->changes, *clues, layout_);
  });
  for (const auto &[sha, entry] : lacking) {
    size_ -= entry->size;
    size_ += entry->size = size_of(*entry->changes);
  }
}

Candidate Candidates::cached(const Commit &commit) const {
  const Entry &entry = cache_.at(commit.sha);
  return {commit, entry.changes, entry.touches};
}

Candidate Candidates::load(const Repository &repository, const Commit &commit) {
  complete(repository, {commit}, nullptr);
  return cached(commit);
}

std::vector<Candidate> Candidates::load(const Repository &repository,
                                        const std::vector<Commit> &commits, const Clues &clues) {
  complete(repository, commits, &clues);
  std::vector<Candidate> loaded;
  loaded.reserve(commits.size());
  for (const Commit &commit : commits)
    loaded.push_back(cached(commit));
  // What one test of a crowd exercises says little about them all, and thousands take long to read.
  constexpr int largest_crowd = 50;
  if (!loaded.empty() && clues.crowd <= largest_crowd)
    loaded.back().test_words = read_test_words(repository, commits.back().sha, clues, layout_);
  return loaded;
}

void Candidates::trim() {
  constexpr size_t largest = 300'000; // About 90 MB.
  if (size_ > largest)
    clear();
}

void Candidates::clear() {
  cache_.clear();
  size_ = 0;
}

} // namespace culprit
