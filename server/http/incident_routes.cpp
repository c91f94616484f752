// The routes for incidents, flakes and comments.
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/grid_view.h"
#include "server/pipeline/intake.h"
#include "server/triage/series.h"
#include "server/triage/track.h"
#include "storage/comments.h"
#include "storage/decisions.h"
#include "storage/health.h"
#include "storage/incidents.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"
#include "storage/result_totals.h"
#include "storage/samples.h"

#include <fmt/core.h>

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

template <class T> Response page_by_id(const Call &call, const std::vector<T> &rows, Json items) {
  return page_response(std::move(items), call.limit(),
                       [&](size_t last) { return std::to_string(rows[last].id); });
}

/// The passes before its first failure count too, or every new flake would look frequent.
Json flake_json(Db &db, const Incident &incident) {
  const auto with_rate = [](Json &object, std::int64_t failing, std::int64_t builds) {
    builds = std::max({builds, failing, std::int64_t{1}});
    object.update({{"failing_builds", failing},
                   {"builds", builds},
                   {"rate", static_cast<double>(failing) / static_cast<double>(builds)}});
  };
  Json flake = incident;
  flake["name"] = subject_of(incident.failure);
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
  return flake;
}

/// Results by builder. Flakes share their builders, so each builder is counted once.
using ResultCounts = std::map<std::string, std::vector<std::int64_t>>;

Json history_json(Db &db, const Incident &incident, const Periods &periods, ResultCounts &results) {
  for (const BuilderShare &share : incident.builders)
    if (!results.contains(share.name))
      results[share.name] = count_results(db, share.name, periods);
  const std::vector<std::int64_t> failing = count_showings(db, incident.id, periods);
  Json history = Json::array();
  for (int index = 0; index < periods.count; ++index) {
    std::int64_t builds = 0;
    for (const BuilderShare &share : incident.builders)
      builds += results[share.name][index];
    history.push_back({{"start", periods.start + index * periods.width},
                       {"builds", std::max(builds, failing[index])},
                       {"failing_builds", failing[index]}});
  }
  return history;
}

} // namespace

Response list_incident_page(const Call &call) {
  const std::optional<int> recent = call.recent();
  return call.service.store.read([&](Db &db) {
    const std::vector<Incident> incidents =
        open_links(db, call).add(list_incidents(db, filter_of(call)));
    Json items = incidents;
    for (size_t index = 0; recent && index < incidents.size(); ++index) {
      const Strip strip = view_strip(db, incidents[index], *recent);
      items[index]["recent"] = {{"builder", strip.builder}, {"builds", strip.marks}};
    }
    return page_by_id(call, incidents, std::move(items));
  });
}

Response get_incident(const Call &call) {
  constexpr int shown = 100;
  return call.service.store.read([&](Db &db) {
    const std::optional<Incident> incident = load_incident(db, *call.number("id"));
    if (!incident)
      throw HttpError(404, fmt::format("there is no incident {}", *call.number("id")));
    if (incident->merged_into) {
      Response moved = json_response({{"id", *incident->merged_into}}, 301);
      moved.headers["Location"] = fmt::format("/api/v1/incidents/{}", *incident->merged_into);
      return moved;
    }
    OpenLinks links = open_links(db, call);
    Json reply = links.add(*incident);
    reply["failures"] =
        links.add(judged_failures(db, *incident, call.number("failures", 0, 1000).value_or(shown)));
    reply["builds"] = builds_json(db, builds_of_incident(db, incident->id, shown));
    reply["timeline"] = load_timeline(db, incident->id, 2 * shown);
    reply["decisions"] = decisions_of_incident(db, incident->id);
    reply["bisection"] = bisection_json(db, call, *incident);
    reply["comment"] = comment_of_incident(db, incident->id);
    return json_response(reply);
  });
}

Response list_flake_page(const Call &call) {
  IncidentFilter filter = filter_of(call);
  filter.cause = Cause::Flaky;
  const std::optional<int> days = call.days();
  return call.service.store.read([&](Db &db) {
    const std::vector<Incident> incidents = open_links(db, call).add(list_incidents(db, filter));
    Json items = Json::array();
    ResultCounts results;
    for (const Incident &incident : incidents) {
      items.push_back(flake_json(db, incident));
      if (days)
        items.back()["history"] =
            history_json(db, incident, periods_until(lab_time(db), *days), results);
    }
    return page_by_id(call, incidents, std::move(items));
  });
}

Response list_comment_page(const Call &call) {
  const std::vector<Comment> comments = call.service.store.read([&](Db &db) {
    return list_comments(db, call.number("cursor").value_or(no_end), call.limit() + 1,
                         {choice<CommentState>(call, "state"), choice<Delivery>(call, "delivery"),
                          call.number("pr")});
  });
  return page_by_id(call, comments, comments);
}

} // namespace culprit
