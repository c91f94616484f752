// history.h - Keeps the index of commits in step with the repository's branch.
#pragma once
#include "server/git/repository.h"
#include "server/pipeline/run_cache.h"
#include "server/triage/layout.h"
#include "server/triage/placement.h"
#include "storage/store.h"

#include <stop_token>

namespace culprit {

/// Areas are indexed for this many commits back from the tip that the first start finds.
constexpr Position area_history = 5000;

/// What placing a build needs to know of the repository. Any thread may use a copy.
struct Placer {
  std::string branch;
  bool has_repository = false;
  void operator()(Db &db, Build &build) const;
};

class History {
public:
  /// An empty `path` means that there is no repository.
  History(Store &store, std::string path, const Layout &layout);

  /// Indexes new commits, follows a force push, and places the builds that waited for a revision.
  /// Returns whether git has repacked, in which case other handles should be opened anew too.
  bool sync(const std::stop_token &stop = {});

  /// Null when there is none. Valid until the next sync().
  const Repository *repository() const { return repository_ ? &*repository_ : nullptr; }

  Placer placer() const { return {branch_, repository_.has_value()}; }

  /// Places the build, saves that, and queues the tracks that this bears on.
  void place_build(Db &db, Build &build) const;

  /// Follows what place_build() does.
  RunCache &runs() const { return runs_; }

private:
  void follow(const std::string &tip, const std::stop_token &stop);
  void forget_from(Position position);
  void index(const std::vector<std::string> &shas, Position first, const std::stop_token &stop);
  void index_areas();
  void place_waiting_builds();

  Store &store_;
  std::string path_;
  const Layout &layout_;
  std::optional<Repository> repository_;
  std::string branch_, tip_;
  std::vector<std::string> packs_;
  mutable RunCache runs_;
};

} // namespace culprit
