// candidate.h - A commit, with what is known of it for weighing.
#pragma once
#include "storage/records/changes.h"
#include "storage/records/commit.h"

#include <memory>

namespace culprit {

struct Candidate {
  Commit commit;
  std::shared_ptr<const Changes> changes;
  std::vector<AreaTouch> touches;
};

} // namespace culprit
