// pull_index.h - Keeps the index of open PRs in step with GitHub.
//
// A poll reads the PRs that were updated since the last, which shows closures too. A sweep reads
// all open ones: at first, and then daily, since rows move while pages are read and a PR can vanish
// without an update. Work is done a page or a PR at a time, so that comments can go in between.
#pragma once
#include "server/github/api.h"
#include "server/github/chore.h"
#include "server/triage/layout.h"
#include "storage/store.h"

#include <set>

namespace culprit::github {

class PullIndex {
public:
  PullIndex(Store &store, Session &session, const GitHubConfig &config,
            const std::vector<Area> &areas);

  /// Returns false if nothing was due. Throws only general Errors.
  bool step();

  const std::string &error() const { return (poll_.error().empty() ? sweep_ : poll_).error(); }
  std::optional<Time> last_poll() const { return last_poll_; }

private:
  void apply_area_rules();
  double poll_page();
  double sweep_page();
  void check_unseen(int number);
  bool read_next_pull();
  void take(const std::vector<PullRow> &rows);

  Store &store_;
  Session &session_;
  const GitHubConfig &config_;
  const std::vector<Area> &areas_;
  bool rules_applied_ = false;

  Chore poll_;
  std::string poll_next_;
  std::optional<Time> cursor_; ///< The newest update that the last whole poll saw.
  Time poll_newest_ = 0;
  std::optional<Time> last_poll_;

  Chore sweep_;
  bool sweep_listed_ = false;
  std::string sweep_next_;
  std::set<int> unseen_; ///< Indexed PRs that the sweep has not met.

  Instant files_due_ = 0; ///< After a failure, since an outage would fail every PR in turn.
};

/// Empties the index unless it is that of `repo`, which is empty if no index is kept.
void keep_index_of(Store &store, const std::string &repo);

} // namespace culprit::github
