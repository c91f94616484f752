// The routes that lay facts out for a page: the grid, lists of failures and a builder's history.
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/grid_view.h"
#include "server/pipeline/intake.h"
#include "server/triage/series.h"
#include "server/triage/track.h"
#include "storage/failure_lists.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/samples.h"

namespace culprit {
namespace {

Json row_json(const Commit &commit, const Grid &grid, const Verdict &verdict) {
  const auto suspect = std::ranges::find(verdict.suspects, commit.sha, &Suspect::commit);
  Json row = commit;
  row["position"] = commit.position;
  row["in_range"] = grid.good < commit.position && commit.position <= grid.bad;
  row["probability"] = suspect == verdict.suspects.end() ? Json() : Json(suspect->probability);
  return row;
}

FailureFilter failure_filter(const Call &call) {
  return {.text = call.search(),
          .step = call.text("step"),
          .incident = call.number("incident"),
          .after = call.number("cursor").value_or(0),
          .limit = call.limit() + 1};
}

Response failure_page(const Call &call, const std::function<void(const FailureSink &)> &list) {
  Json items = Json::array();
  std::vector<Id> cursors;
  list([&](const ListedFailure &listed) {
    const auto failure = decode<Failure>(listed.json);
    cursors.push_back(listed.cursor);
    items.push_back({{"name", subject_of(failure)},
                     {"kind", to_string(failure.kind)},
                     {"summary", failure.summary},
                     {"signature", failure.signature},
                     {"builder", listed.builder},
                     {"number", listed.number},
                     {"step", listed.step},
                     {"log_line", failure.log_line == 0 ? Json() : Json(failure.log_line)},
                     {"incident", listed.incident}});
  });
  return page_response(std::move(items), call.limit(),
                       [&](size_t last) { return std::to_string(cursors[last]); });
}

} // namespace

Response get_grid(const Call &call) {
  return call.service.store.read([&](Db &db) {
    const Incident incident = current_incident(db, call);
    const Grid grid = view_grid(db, incident, call.number("limit", 1, 1000).value_or(24));
    Json commits = Json::array();
    for (const Commit &commit : grid.commits)
      commits.push_back(row_json(commit, grid, incident.verdict));
    Json builders = Json::array();
    for (const GridColumn &column : grid.columns)
      builders.push_back({{"name", column.builder},
                          {"failing", column.failing},
                          {"after", column.after},
                          {"through", column.through},
                          {"left", column.left},
                          {"builds", marks_json(column.marks)}});
    return json_response({{"commits", std::move(commits)},
                          {"builders", std::move(builders)},
                          {"builder_count", incident.builders.size() + incident.passing.size()}});
  });
}

Response list_failures_of_incident(const Call &call) {
  return call.service.store.read([&](Db &db) {
    FailureFilter filter = failure_filter(call);
    filter.incident = current_incident(db, call).id;
    return failure_page(call,
                        [&](const FailureSink &sink) { list_incident_failures(db, filter, sink); });
  });
}

Response list_failures_of_build(const Call &call) {
  return call.service.store.read([&](Db &db) {
    return failure_page(call, [&](const FailureSink &sink) {
      list_build_failures(db, build_in_path(db, call).id, failure_filter(call), sink);
    });
  });
}

Response get_builder_history(const Call &call) {
  return call.service.store.read([&](Db &db) {
    const Periods periods = periods_until(lab_time(db), call.days().value_or(7));
    Json items = Json::array();
    for (const HealthPeriod &period :
         health_series(load_samples(db, builder_in_path(db, call).name, periods), periods))
      items.push_back({{"start", period.start},
                       {"builds", period.builds},
                       {"failed_builds", period.failed_builds},
                       {"flaky_builds", period.flaky_builds},
                       {"machine_faults", period.machine_faults},
                       {"lag_seconds", period.lag_seconds}});
    return json_response({{"period_seconds", periods.width}, {"periods", std::move(items)}});
  });
}

} // namespace culprit
