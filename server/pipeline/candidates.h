// candidates.h - Commits with as much of their diffs as triage needs, each read from git once.
#pragma once
#include "server/git/repository.h"
#include "server/triage/case.h"

#include <unordered_map>

namespace culprit {

/// The most commits that are weighed for one failure.
constexpr Position max_range = 5000;

class Candidates {
public:
  explicit Candidates(const Layout &layout) : layout_(layout) {}

  /// With the commit's areas, and no more lines than those need.
  Candidate load(const Repository &repository, const Commit &commit);
  /// With the lines that can be evidence for `clues`. A long range is read on several threads.
  std::vector<Candidate> load(const Repository &repository, const std::vector<Commit> &commits,
                              const Clues &clues);

  /// Forgets everything if the cache has grown large.
  void trim();
  void clear();

private:
  struct Entry {
    std::shared_ptr<Changes> changes;
    std::vector<AreaTouch> touches;
    size_t size = 0;
    bool known() const { return changes && changes->known; }
  };
  /// Reads what the cache lacks of these commits, which are distinct. `clues` may be null.
  void complete(const Repository &repository, const std::vector<Commit> &commits,
                const Clues *clues);
  Candidate cached(const Commit &commit) const;

  const Layout &layout_;
  std::unordered_map<std::string, Entry> cache_;
  size_t size_ = 0; ///< In files and lines.
};

} // namespace culprit
