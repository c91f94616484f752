// The routes for areas.
#include "server/http/routes.h"
#include "server/http/views_json.h"
#include "server/pipeline/area_view.h"
#include "storage/incident_lists.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {

void to_json(Json &out, const AreaRule &rule) {
  out = {{"paths", rule.paths}, {"functions", rule.functions}};
}

void to_json(Json &out, const Area &area) {
  out = {{"name", area.name}, {"description", area.description}, {"rules", area.rules}};
}

namespace {

Json change_json(AreaView &view, const AreaChange &change) {
  const Commit *commit = std::get_if<Commit>(&change.source);
  if (!commit)
    return std::get<OpenPull>(change.source);
  const Fate &fate = view.fate(*commit);
  Json out = *commit;
  out["state"] = fate.revert ? "reverted" : "merged";
  out["revert"] = fate.revert ? Json(*fate.revert) : Json();
  out["reland"] = fate.reland ? Json(*fate.reland) : Json();
  return out;
}

Json pulls_json(AreaView &view) {
  constexpr size_t shown = 200;
  Json pulls = Json::array();
  for (const AreaChange *change : view.newest_pulls(shown)) {
    pulls.push_back(change_json(view, *change));
    pulls.back()["touches"] = change->touches;
  }
  return pulls;
}

Json function_json(AreaView &view, const FunctionHistory &function, size_t shown) {
  Json history = Json::array();
  std::array<size_t, 2> counts{}; // Open and merged.
  for (const AreaChange *change : function.changes)
    if (counts.at(change->source.index())++ < shown)
      history.push_back(change_json(view, *change));
  return {{"name", function.name},
          {"paths", function.paths},
          {"open_count", counts[0]},
          {"merged_count", counts[1]},
          {"history", std::move(history)}};
}

} // namespace

Response list_areas(const Call &call) {
  const std::vector<Area> &areas = call.service.pipeline.options().layout.areas;
  const std::int64_t first = call.number("cursor", 0, std::ssize(areas)).value_or(0);
  return page_response(std::vector(areas.begin() + first, areas.end()), call.limit(),
                       [&](size_t last) { return std::to_string(first + last + 1); });
}

Response get_area(const Call &call) {
  constexpr size_t most_functions = 200;
  const Area &area = find_area(call, *call.text("name"));
  const std::optional<std::string> wanted = call.text("function");
  return call.service.store.read([&](Db &db) {
    AreaView view(db, area.name);
    Json functions = Json::array();
    for (const FunctionHistory &function : function_histories(view.changes()))
      if (functions.size() < most_functions &&
          (!wanted || ("::" + function.name).ends_with("::" + *wanted)))
        functions.push_back(function_json(view, function, wanted ? 1000 : 10));
    Json reply = area;
    reply["incidents"] =
        incidents_json(db, call, list_incident_ids(db, {.area = area.name, .limit = 50}));
    reply["pulls"] = pulls_json(view);
    reply["functions"] = std::move(functions);
    return json_response(reply);
  });
}

} // namespace culprit
