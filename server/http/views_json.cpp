#include "server/http/views_json.h"

#include "storage/builds.h"
#include "storage/incidents.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {

void to_json(Json &out, const JudgedFailure &judged) {
  out = judged.stored.failure;
  out["step"] = judged.stored.step;
  out["incident"] = judged.incident;
  out["verdict"] = judged.verdict;
}

void to_json(Json &out, const Mark &mark) {
  out = {{"number", mark.number},
         {"commit", or_null(mark.commit)},
         {"finished_at", mark.finished_at},
         {"outcome", to_string(mark.outcome)}};
}

OpenLinks open_links(Db &db, const Call &call) {
  return {db, call.service.pipeline.options().layout.areas};
}

Json incidents_json(Db &db, const Call &call, const std::vector<Id> &ids) {
  OpenLinks links = open_links(db, call);
  Json incidents = Json::array();
  for (const Id id : ids)
    incidents.push_back(links.add(load_incident(db, id).value()));
  return incidents;
}

Json builds_json(Db &db, const std::vector<Id> &ids) {
  Json builds = Json::array();
  for (const Id id : ids)
    builds.push_back(load_build(db, id));
  return builds;
}

} // namespace culprit
