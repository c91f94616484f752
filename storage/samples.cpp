#include "storage/samples.h"

namespace culprit {

std::vector<BuildSample> load_samples(Db &db, std::string_view builder, const Periods &periods) {
  return db
      .query("SELECT b.finished_at, b.result = 'failure',"
             " (SELECT max(f.cause = 'flaky') + 2 * max(f.cause = 'infra') FROM failures x"
             "  CROSS JOIN findings f ON f.id = x.finding WHERE x.build = b.id),"
             " max(0, b.finished_at - c.time) FROM builds b LEFT JOIN commits c ON c.sha = b.sha"
             " WHERE b.builder = ? AND b.finished_at >= ? AND b.finished_at < ?"
             " AND b.placement <> 'probe'",
             builder, periods.start, periods.end())
      .all([](Rows &row) {
        BuildSample sample;
        std::optional<int> causes;
        row.into(sample.finished_at, sample.failed, causes, sample.lag);
        sample.flaky = causes.value_or(0) % 2 == 1;
        sample.machine_fault = causes >= 2;
        return sample;
      });
}

std::vector<std::int64_t> count_showings(Db &db, Id incident, const Periods &periods) {
  return count_by_period(
      db.query(
            "SELECT finished_at FROM (SELECT DISTINCT build, finished_at FROM incident_builders s"
            " CROSS JOIN failures x ON x.incident = s.incident AND x.builder = s.builder"
            " WHERE s.incident = ? AND finished_at >= ? AND finished_at < ? AND finding IS NOT "
            "NULL)",
            incident, periods.start, periods.end())
          .column<Time>(),
      periods);
}

} // namespace culprit
