#include "server/http/views_json.h"

#include "storage/builds.h"
#include "storage/records/json.h"
#include "storage/records/records_json.h"

namespace culprit {

void to_json(Json &out, const JudgedFailure &judged) {
  out = judged.stored.failure;
  out["step"] = judged.stored.step;
  out["incident"] = judged.incident;
  out["verdict"] = judged.verdict;
}

OpenLinks open_links(Db &db, const Call &call) {
  return {db, call.service.pipeline.options().layout.areas};
}

Json builds_json(Db &db, const std::vector<Id> &ids) {
  Json builds = Json::array();
  for (const Id id : ids)
    builds.push_back(load_build(db, id));
  return builds;
}

} // namespace culprit
