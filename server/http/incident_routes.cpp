// The routes for incidents, flakes and comments.
#include "server/http/ready_json.h"
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/grid_view.h"
#include "server/pipeline/intake.h"
#include "server/triage/series.h"
#include "server/triage/track.h"
#include "storage/comments.h"
#include "storage/decisions.h"
#include "storage/health.h"
#include "storage/incident_lists.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/result_totals.h"
#include "storage/samples.h"

#include <fmt/compile.h>

namespace culprit {
namespace {

template <NamedEnum E> std::optional<E> choice(const Call &call, const std::string &name) {
  const std::optional<std::string> text = call.text(name);
  if (text && !parse_enum<E>(*text))
    throw HttpError(400, fmt::format("'{}' must be one of {}", name, choices<E>()));
  return text ? parse_enum<E>(*text) : std::nullopt;
}

IncidentFilter filter_of(const Call &call) {
  if (const std::optional<std::string> area = call.text("area"))
    find_area(call, *area);
  return {.state = choice<IncidentState>(call, "state"),
          .cause = choice<Cause>(call, "cause"),
          .builder = call.text("builder"),
          .area = call.text("area"),
          .below_id = call.number("cursor").value_or(no_end),
          .limit = call.limit() + 1,
          .since = call.number("since"),
          .muted = call.flag("muted"),
          .text = call.search()};
}

Response page_by_id(const Call &call, const std::vector<Id> &ids, Json items) {
  return page_response(std::move(items), call.limit(),
                       [&](size_t last) { return std::to_string(ids[last]); });
}

/// The passes before its first failure count too, or every new flake would look frequent.
void add_rates(Db &db, const Incident &incident, Json &flake) {
  const auto with_rate = [](Json &object, std::int64_t failing, std::int64_t builds) {
    builds = std::max({builds, failing, std::int64_t{1}});
    object["failing_builds"] = failing;
    object["builds"] = builds;
    object["rate"] = static_cast<double>(failing) / static_cast<double>(builds);
  };
  std::int64_t failing = 0;
  std::int64_t builds = 0;
  for (size_t index = 0; const BuilderShare &share : incident.builders) {
    const std::int64_t own =
        count_results_since(db, share.name, incident.first_seen - health_period);
    with_rate(flake["by_builder"][index++], share.failing_builds, own);
    failing += share.failing_builds;
    builds += own;
  }
  with_rate(flake, failing, builds);
}

/// Results by builder. Flakes share their builders, so each builder is counted once.
using ResultCounts = std::map<std::string, std::vector<std::int64_t>>;

Json history_json(Db &db, const Incident &incident, const Periods &periods, ResultCounts &results) {
  for (const BuilderShare &share : incident.builders)
    if (!results.contains(share.name))
      results[share.name] = count_results(db, share.name, periods);
  const std::vector<std::int64_t> failing = count_showings(db, incident.id, periods);
  std::string history; // Thousands of small objects, which the library makes slowly.
  for (int index = 0; index < periods.count; ++index) {
    std::int64_t builds = 0;
    for (const BuilderShare &share : incident.builders)
      builds += results[share.name][index];
    fmt::format_to(std::back_inserter(history),
                   FMT_COMPILE(R"({}{{"start":{},"builds":{},"failing_builds":{}}})"),
                   index == 0 ? '[' : ',', periods.start + index * periods.width,
                   std::max(builds, failing[index]), failing[index]);
  }
  return ready(history + "]");
}

} // namespace

Response list_incident_page(const Call &call) {
  const std::optional<int> recent = call.recent();
  return call.service.store.read([&](Db &db) {
    const std::vector<Id> ids = list_incident_ids(db, filter_of(call));
    Presenter presenter(db, call);
    Json items = Json::array();
    for (const Id id : ids) {
      const StoredIncident stored = load_stored_incident(db, id).value();
      items.push_back(presenter.incident(stored));
      if (recent) {
        items.back()["recent"]["builder"] = stored.busiest_builder;
        items.back()["recent"]["builds"] =
            marks_json(view_strip(db, stored.plain, stored.busiest_builder, *recent));
      }
    }
    return page_by_id(call, ids, std::move(items));
  });
}

Response get_incident(const Call &call) {
  constexpr int shown = 100;
  return call.service.store.read([&](Db &db) {
    const Incident incident = current_incident(db, call);
    if (incident.id != *call.number("id")) {
      Response moved = json_response({{"id", incident.id}}, 301);
      moved.headers["Location"] = fmt::format("/api/v1/incidents/{}", incident.id);
      return moved;
    }
    Presenter presenter(db, call);
    Json reply = presenter.incident(load_stored_incident(db, incident.id).value());
    std::string failures = "[";
    list_incident_failures(
        db, {.incident = incident.id, .limit = call.number("failures", 0, 1000).value_or(shown)},
        [&](const ListedFailure &listed) {
          presenter.append_failure(listed, Placement::Placed, failures);
        });
    reply["failures"] = ready(failures + "]");
    reply["builds"] = builds_json(db, builds_of_incident(db, incident.id, shown));
    reply["timeline"] = load_timeline(db, incident.id, 2 * shown);
    reply["decisions"] = decisions_of_incident(db, incident.id);
    reply["bisection"] = bisection_json(db, call, incident);
    reply["comment"] = comment_of_incident(db, incident.id);
    return json_response(reply);
  });
}

Response list_flake_page(const Call &call) {
  IncidentFilter filter = filter_of(call);
  filter.cause = Cause::Flaky;
  const std::optional<int> days = call.days();
  return call.service.store.read([&](Db &db) {
    const std::vector<Id> ids = list_incident_ids(db, filter);
    Presenter presenter(db, call);
    Json items = Json::array();
    ResultCounts results;
    for (const Id id : ids) {
      StoredIncident stored = load_stored_incident(db, id).value();
      Json &flake = items.emplace_back(presenter.incident(stored));
      flake["name"] = subject_of(decode<Failure>(stored.failure));
      flake["by_builder"] = Json::parse(stored.shares);
      stored.plain.builders = decode<std::vector<BuilderShare>>(stored.shares);
      add_rates(db, stored.plain, flake);
      if (days)
        flake["history"] =
            history_json(db, stored.plain, periods_until(lab_time(db), *days), results);
    }
    return page_by_id(call, ids, std::move(items));
  });
}

Response list_comment_page(const Call &call) {
  const std::vector<Comment> comments = call.service.store.read([&](Db &db) {
    return list_comments(db, call.number("cursor").value_or(no_end), call.limit() + 1,
                         {choice<CommentState>(call, "state"), choice<Delivery>(call, "delivery"),
                          call.number("pr")});
  });
  return page_response(comments, call.limit(),
                       [&](size_t last) { return std::to_string(comments[last].id); });
}

} // namespace culprit
