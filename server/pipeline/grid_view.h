// grid_view.h - An incident's builds, laid out as commits by builders and as a strip.
#pragma once
#include "server/triage/grid.h"
#include "storage/sqlite.h"

namespace culprit {

struct Grid {
  Position good = 0, bad = 0;  ///< With no known start, `good` is before the ranked commits.
  std::vector<Commit> commits; ///< Newest first. Empty when the range is not on the branch.
  std::vector<GridColumn> columns;
};

Grid view_grid(Db &db, const Incident &incident, size_t most_builders);

/// The builder's newest builds.
std::vector<Mark> view_strip(Db &db, const Incident &incident, const std::string &builder,
                             int length);

} // namespace culprit
