// revert_remedy.h - Words for the outcome of trying a revert.
#pragma once
#include "storage/records/remedy.h"

namespace culprit {

struct RevertPlan {
  RevertCheck check = RevertCheck::Unchecked;
  std::vector<Commit> commits; ///< Newest first.
  bool has_merge = false;
  std::optional<Commit> reverted_by; ///< Where a commit says so.
  std::string tip;                   ///< What it was tried on.
};

/// Fills the fields of `remedy` that are about reverting.
void describe_revert(const RevertPlan &plan, Remedy &remedy);

} // namespace culprit
