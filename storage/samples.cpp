#include "storage/samples.h"

#include "storage/records/verdict.h"

namespace culprit {

std::vector<BuildSample> load_samples(Db &db, std::string_view builder, const Periods &periods) {
  const auto builds_with = [&](Cause cause) {
    return db
        .query("SELECT x.build FROM incidents i CROSS JOIN failures x ON x.incident = i.id"
               " CROSS JOIN findings f ON f.id = x.finding"
               " WHERE i.cause IN ('flaky', 'infra', 'unrelated') AND x.builder = ? AND f.cause = ?"
               " AND x.finished_at >= ? AND x.finding IS NOT NULL ORDER BY 1",
               builder, cause, periods.start)
        .column<Id>();
  };
  const std::vector<Id> flaky = builds_with(Cause::Flaky);
  const std::vector<Id> faulty = builds_with(Cause::Infra);
  return db
      .query("SELECT id, finished_at, result = 'failure', lag FROM builds"
             " WHERE builder = ? AND finished_at >= ? AND finished_at < ? AND placement <> 'probe'",
             builder, periods.start, periods.end())
      .all([&](Rows &row) {
        const auto build = row.take<Id>();
        BuildSample sample{.flaky = std::ranges::binary_search(flaky, build),
                           .machine_fault = std::ranges::binary_search(faulty, build)};
        row.into(sample.finished_at, sample.failed, sample.lag);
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
