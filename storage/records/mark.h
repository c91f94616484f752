// mark.h - A build reduced to one cell of a strip or a grid.
#pragma once
#include "storage/records/build.h"

namespace culprit {

/// A build's result, as far as one incident goes. Without an incident, every red build `Failed`.
enum class MarkOutcome { Passed, Failed, FailedOtherwise, Interrupted };
constexpr std::array<std::string_view, 4> names(MarkOutcome /*tag*/) {
  return {"passed", "failed", "failed-otherwise", "interrupted"};
}

struct Mark {
  Id build = 0;
  std::int64_t number = 0;
  std::optional<Position> position;
  std::string commit; ///< Empty unless the build is placed on the branch.
  Time finished_at = 0;
  MarkOutcome outcome = MarkOutcome::Passed;
};

} // namespace culprit
