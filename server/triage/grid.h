// grid.h - Which commits and builders show how an incident's range narrowed?
//
// A range may hold thousands of commits and an incident hundreds of builders. The grid keeps those
// that explain the verdict, and counts the rest.
#pragma once
#include "storage/records/incident.h"
#include "storage/records/mark.h"

namespace culprit {

struct GridColumn {
  std::string builder;
  bool failing = false;
  /// A failing builder's own range: after its last build without the failure, through its first
  /// with it.
  std::optional<Position> after, through;
  Time joined = 0; ///< When the build at `through` finished.
  /// Commits that are in its range and in those of all builders that failed before it.
  std::optional<std::int64_t> left;
  std::vector<Mark> marks;
};

/// Puts the failing builders in the order in which they failed, before the passing ones, and sets
/// `left`. Of more than `most`, those that narrowed the range and a few that pass are kept first.
std::vector<GridColumn> arrange_columns(std::vector<GridColumn> columns, size_t most);

/// Newest first: the newest commits of good..bad, a few on either side, and the `landmarks`.
std::vector<Position> choose_rows(Position good, Position bad, Position tip,
                                  const std::vector<Position> &landmarks);

} // namespace culprit
