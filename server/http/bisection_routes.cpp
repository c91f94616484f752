// The routes by which a person starts and stops an incident's bisection. What runs, and where,
// comes from the config alone.
#include "server/bisect/next_probe.h"
#include "server/bisect/paste.h"
#include "server/bisect/plan.h"
#include "server/http/routes.h"
#include "server/pipeline/bisections.h"
#include "storage/bisections.h"
#include "storage/builds.h"
#include "storage/incidents.h"
#include "storage/records/json.h"
#include "storage/records/text.h"

#include <fmt/core.h>

namespace culprit {
namespace {

Json probe_json(Db &db, const Probe &probe, const std::optional<LoadedProbes> &loaded) {
  const std::optional<Id> build =
      probe.number ? find_build(db, probe.builder, *probe.number) : std::nullopt;
  const bool has_result = loaded && loaded->results.contains(probe.id);
  return {{"commit", probe.commit},
          {"state", to_string(probe.state)},
          {"result", has_result ? Json(to_string(loaded->results.at(probe.id))) : Json()},
          {"asked_at", probe.asked_at},
          {"builder", probe.builder},
          {"number", probe.number},
          {"url", or_null(build ? load_build(db, *build).url : "")}};
}

Response reply_with_bisection(const Call &call, int status) {
  return call.service.store.read([&](Db &db) {
    return json_response(bisection_json(db, call, current_incident(db, call)), status);
  });
}

} // namespace

Json bisection_json(Db &db, const Call &call, const Incident &incident) {
  const BisectSettings &settings = call.service.pipeline.options().bisect;
  const std::string obstacle = why_not_startable(incident, settings);
  const RunnerSettings *runner = settings.runner_for(incident);
  const std::int64_t used = probes_today(db, std::time(nullptr));
  Json reply = {
      {"state", "none"},
      {"note", or_null(obstacle)},
      {"can_start", obstacle.empty()},
      {"runner", runner ? Json(runner->name) : Json()},
      {"good", nullptr},
      {"bad", nullptr},
      {"started_at", nullptr},
      {"probes", Json::array()},
      {"runs_left", nullptr},
      {"budget", settings.runners.empty()
                     ? Json()
                     : Json{{"daily", settings.daily_probes},
                            {"left", std::max<std::int64_t>(0, settings.daily_probes - used)}}},
      {"command",
       or_null(why_not_bisectable(incident).empty() ? bisect_command(incident.verdict) : "")}};
  const std::optional<Bisection> bisection = bisection_of_incident(db, incident.id);
  if (!bisection)
    return reply;
  const std::optional<LoadedProbes> loaded = load_probes(db, *bisection);
  const bool running = bisection->state == BisectionState::Running;
  reply.update({{"state", to_string(bisection->state)},
                {"note", or_null(bisection->note)},
                {"can_start", obstacle.empty() && !running},
                {"runner", bisection->runner},
                {"good", bisection->good},
                {"bad", bisection->bad},
                {"started_at", bisection->started_at},
                {"runs_left", running && loaded ? runs_left(loaded->range.search) : std::nullopt}});
  for (const Probe &probe : probes_of(db, bisection->id))
    reply["probes"].push_back(probe_json(db, probe, loaded));
  return reply;
}

Response post_bisection(const Call &call) {
  if (!trim(call.body).empty() && !call.json_body().empty())
    throw HttpError(400, "this route takes no fields; what runs, and where, comes from the config");
  const BisectSettings &settings = call.service.pipeline.options().bisect;
  bool was_running = false;
  call.service.store.write([&](Db &db) {
    const Incident incident = current_incident(db, call);
    if (const std::string why = why_not_startable(incident, settings); !why.empty())
      throw HttpError(409, why);
    const std::optional<Bisection> earlier = bisection_of_incident(db, incident.id);
    was_running = earlier && earlier->state == BisectionState::Running;
    start_bisection(db, incident, settings, true, std::time(nullptr));
  });
  return reply_with_bisection(call, was_running ? 200 : 201);
}

Response delete_bisection(const Call &call) {
  call.service.store.write([&](Db &db) {
    const Incident incident = current_incident(db, call);
    std::optional<Bisection> bisection = bisection_of_incident(db, incident.id);
    if (!bisection)
      throw HttpError(409, fmt::format("incident {} has no bisection", incident.id));
    // Incidents that were merged may have brought one each.
    for (; bisection->state == BisectionState::Running;
         bisection = bisection_of_incident(db, incident.id))
      end_bisection(db, bisection->id, BisectionState::Stopped, "A person stopped it.");
  });
  return reply_with_bisection(call, 200);
}

} // namespace culprit
