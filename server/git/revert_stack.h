// revert_stack.h - Which later commits must go before this one can be reverted?
//
// A revert conflicts where later commits changed the same lines. Reverting every later commit that
// touches the same files always works, but on a busy file that is dozens of bystanders, so this
// looks for the fewest. Only text is compared: a later use of what the commit added is not seen.
#pragma once
#include "server/git/repository.h"
#include "server/git/snapshots.h"
#include "storage/records/remedy.h"

#include <unordered_map>

namespace culprit {

/// Limits are on work rather than time, so that a replay gives the same answer.
struct RevertLimits {
  size_t stacked = 9;
  size_t later_commits = 3000; ///< Searched for the stacked ones.
  size_t steps = 200'000;      ///< A step reverts one commit in one file.
  size_t merged_bytes = 48 << 20;
};

struct RevertStack {
  RevertCheck check = RevertCheck::Unchecked;
  std::vector<size_t> commits; ///< Indexes, newest first and ending in 0. Empty unless `Clean`.
};

/// The paths that commits changed, by hash, kept from one search to the next.
using ChangedPaths = std::unordered_map<std::string, std::vector<std::string>>;

/// `line` is the commit to revert and all that follow it along first parents. The revert is tried
/// on the last. Nothing is written.
RevertStack find_revert_stack(const Repository &repository, Snapshots &snapshots,
                              const std::vector<std::string> &line, ChangedPaths &paths,
                              const RevertLimits &limits = {});

} // namespace culprit
