#include "server/triage/grid.h"

#include <numeric>
#include <set>

namespace culprit {

std::vector<GridColumn> arrange_columns(std::vector<GridColumn> columns, size_t most) {
  enum Need { Narrows, FewPassing, Fails, Passes };
  constexpr int few_passing = 3;
  std::ranges::stable_sort(columns, {}, [](const GridColumn &column) {
    return std::tuple(!column.failing, !column.through, column.joined);
  });
  std::vector<Need> needs;
  Position after = no_start;
  Position through = no_end;
  int passing = 0;
  for (GridColumn &column : columns) {
    const bool narrows = column.through && (*column.through < through || column.after > after);
    if (column.through) {
      after = std::max(after, column.after.value_or(no_start));
      through = std::min(through, *column.through);
      if (after != no_start && after < through)
        column.left = through - after;
    }
    if (column.failing)
      needs.push_back(narrows ? Narrows : Fails);
    else
      needs.push_back(passing++ < few_passing ? FewPassing : Passes);
  }

  std::vector<size_t> order(columns.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return needs[index]; });
  order.resize(std::min(order.size(), most));
  std::ranges::sort(order);
  std::vector<GridColumn> kept;
  kept.reserve(order.size());
  for (const size_t index : order)
    kept.push_back(std::move(columns[index]));
  return kept;
}

std::vector<Position> choose_rows(Position good, Position bad, Position tip,
                                  const std::vector<Position> &landmarks) {
  constexpr Position most_in_range = 60;
  constexpr Position margin = 2;
  std::set<Position, std::greater<>> rows(landmarks.begin(), landmarks.end());
  for (Position at = std::max(good, bad - most_in_range) + 1; at <= bad + margin; ++at)
    rows.insert(at);
  for (Position at = good - margin + 1; at <= good; ++at)
    rows.insert(at);
  for (auto row = rows.begin(); std::next(row) != rows.end(); ++row)
    if (const Position gap = *row - *std::next(row) - 1; gap > 0 && gap <= margin)
      rows.insert(*row - 1); // Counting so few would take as much room as showing them.
  std::erase_if(rows, [&](Position at) { return at < 0 || at > tip; });
  return {rows.begin(), rows.end()};
}

} // namespace culprit
