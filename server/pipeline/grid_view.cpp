#include "server/pipeline/grid_view.h"

#include "storage/commits.h"
#include "storage/marks.h"

namespace culprit {
namespace {

constexpr int most_builds = 300; ///< That are looked at, of one builder.

GridColumn failing_column(Db &db, const Incident &incident, const std::string &builder,
                          const Grid &grid) {
  GridColumn column{.builder = builder, .failing = true};
  // Nearly always the first build past the range's start is the one, so few are read at first.
  for (const int limit : {4, most_builds})
    for (const Mark &mark : marks_between(db, builder, grid.good + 1, no_end, limit))
      if (outcome_for(db, mark, incident) == MarkOutcome::Failed) {
        column.through = mark.position;
        column.joined = mark.finished_at;
        if (!incident.verdict.good.empty())
          column.after = last_result_until(db, builder, grid.good);
        return column;
      }
  return column;
}

std::vector<Position> landmarks_of(Db &db, const Incident &incident, const Grid &grid) {
  std::vector<Position> landmarks;
  const auto add = [&](const std::optional<Position> &position) {
    if (position)
      landmarks.push_back(*position);
  };
  for (const Suspect &suspect : incident.verdict.suspects)
    if (const std::optional<Commit> commit = find_commit(db, suspect.commit))
      add(commit->position);
  for (const std::optional<Commit> *ending : {&incident.revert, &incident.fix})
    if (*ending)
      add((*ending)->position);
  for (const GridColumn &column : grid.columns) {
    add(column.after);
    add(column.through);
    if (!column.failing)
      for (const Mark &mark : marks_between(db, column.builder, incident.broken_from, no_end, 1))
        add(mark.position);
  }
  return landmarks;
}

} // namespace

Grid view_grid(Db &db, const Incident &incident, size_t most_builders) {
  constexpr Position ranked_without_start = 20;
  const std::optional<Commit> bad = find_commit(db, incident.verdict.bad);
  if (!bad)
    return {};
  const std::optional<Commit> good = find_commit(db, incident.verdict.good);
  Grid grid{good ? good->position : bad->position - ranked_without_start, bad->position};

  for (const BuilderShare &share : incident.builders)
    grid.columns.push_back(failing_column(db, incident, share.name, grid));
  for (const std::string &builder : incident.passing)
    grid.columns.push_back({.builder = builder});
  grid.columns = arrange_columns(std::move(grid.columns), most_builders);

  const std::vector<Position> rows = choose_rows(grid.good, grid.bad, newest_commit(db)->position,
                                                 landmarks_of(db, incident, grid));
  for (const Position position : rows)
    if (std::optional<Commit> commit = commit_at(db, position))
      grid.commits.push_back(std::move(*commit));
  // Rows come in runs of neighbours, and each run is one range of the index.
  for (size_t end = rows.size(); end > 0;) {
    const Position from = rows[--end];
    while (end > 0 && rows[end - 1] == rows[end] + 1)
      --end;
    for (GridColumn &column : grid.columns)
      for (Mark &mark : marks_between(db, column.builder, from, rows[end], most_builds)) {
        mark.outcome = outcome_for(db, mark, incident);
        column.marks.push_back(std::move(mark));
      }
  }
  return grid;
}

std::vector<Mark> view_strip(Db &db, const Incident &incident, const std::string &builder,
                             int length) {
  std::vector<Mark> marks = newest_marks(db, builder, length);
  for (Mark &mark : marks)
    mark.outcome = outcome_for(db, mark, incident);
  return marks;
}

} // namespace culprit
