// area_history.h - Who changed an area, and each function in it, open PRs included.
#pragma once
#include "storage/records/pull.h"

#include <span>
#include <variant>

namespace culprit {

/// An open PR or a merged commit, with all that it does to one area.
struct AreaChange {
  std::variant<OpenPull, Commit> source;
  std::vector<AreaTouch> touches;
};

/// Joins the rows of each PR and commit, and keeps their order, with the open PRs first.
std::vector<AreaChange> collect_changes(std::vector<AreaPull> open, std::vector<AreaCommit> merged);

struct FunctionHistory {
  std::string name;
  std::vector<std::string> paths;
  std::vector<const AreaChange *> changes; ///< In the order of the list that they are from.
};

/// The functions in the order of their first change in `changes`. A header's "llvm::A::f" and a
/// source file's "A::f" are one.
std::vector<FunctionHistory> function_histories(std::span<const AreaChange> changes);

} // namespace culprit
