// area_view.h - An area's open and merged changes, for its page and its feed.
#pragma once
#include "server/triage/area_history.h"
#include "server/triage/reverts.h"
#include "storage/sqlite.h"

#include <map>

namespace culprit {

class AreaView {
public:
  AreaView(Db &db, std::string_view area);

  /// The open PRs, the most recently updated first, and then the commits, newest first.
  const std::vector<AreaChange> &changes() const { return changes_; }
  /// The first `most` open PRs and the first `most` merged ones.
  std::vector<const AreaChange *> newest_pulls(size_t most) const;
  /// Worked out when first asked for, since that takes a pass over all reverts.
  const Fate &fate(const Commit &commit);

private:
  std::vector<AreaChange> changes_;
  std::vector<Commit> undoings_;
  std::map<Position, Fate> fates_;
};

} // namespace culprit
