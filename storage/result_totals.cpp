#include "storage/result_totals.h"

#include <limits>

namespace culprit {
namespace {

constexpr Time quarter = seconds_per_day / 4;

Time start_of(Time time) { return time / quarter * quarter; }

std::int64_t total_before(Db &db, std::string_view builder, Time start) {
  return db
      .query("SELECT total FROM result_totals WHERE builder = ? AND start < ?"
             " ORDER BY start DESC LIMIT 1",
             builder, start)
      .value<std::int64_t>()
      .value_or(0);
}

} // namespace

void count_result(Db &db, std::string_view builder, Time finished_at) {
  const Time start = start_of(finished_at);
  db.run("INSERT OR IGNORE INTO result_totals VALUES (?, ?, ?)", builder, start,
         total_before(db, builder, start));
  db.run("UPDATE result_totals SET total = total + 1 WHERE builder = ? AND start >= ?", builder,
         start);
}

std::int64_t count_results_since(Db &db, std::string_view builder, Time since) {
  return total_before(db, builder, std::numeric_limits<Time>::max()) -
         total_before(db, builder, start_of(since));
}

std::vector<std::int64_t> count_results(Db &db, std::string_view builder, const Periods &periods) {
  if (periods.width % quarter != 0)
    return count_by_period(
        db.query("SELECT finished_at FROM builds WHERE builder = ? AND finished_at >= ?"
                 " AND finished_at < ? AND result IN ('success', 'warnings', 'failure')"
                 " AND placement <> 'probe'",
                 builder, periods.start, periods.end())
            .column<Time>(),
        periods);
  std::vector<std::int64_t> counts(periods.count);
  std::int64_t before = total_before(db, builder, periods.start);
  Rows rows = db.query("SELECT start, total FROM result_totals"
                       " WHERE builder = ? AND start >= ? AND start < ? ORDER BY start",
                       builder, periods.start, periods.end());
  while (rows.next()) {
    const auto start = rows.take<Time>();
    const auto total = rows.take<std::int64_t>();
    counts.at((start - periods.start) / periods.width) += total - before;
    before = total;
  }
  return counts;
}

} // namespace culprit
