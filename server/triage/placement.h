// placement.h - Which commit of the watched branch did a build test?
#pragma once
#include "storage/records/build.h"
#include "storage/records/commit.h"

#include <functional>

namespace culprit {

struct WatchedBranch {
  std::string name; ///< Empty when HEAD is detached; builds of any branch then count.
  /// Looks a hash up on the branch. Not set when there is no repository.
  std::function<std::optional<Commit>(const std::string &)> find;
};

/// Sets the build's `placement`, `position`, `commit` and `outside`.
void place(Build &build, const WatchedBranch &branch);

/// A sentence on why the failures of a build with this placement have no suspects.
std::string explain(Placement placement);

} // namespace culprit
