// views_json.h - JSON that several routes share.
#pragma once
#include "server/http/call.h"
#include "server/pipeline/open_links.h"
#include "storage/records/mark.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// The parser's failure, with `step`, `incident` and `verdict`.
void to_json(nlohmann::json &out, const JudgedFailure &judged);
void to_json(nlohmann::json &out, const Mark &mark);

/// Incidents and judged failures go through this on their way out.
OpenLinks open_links(Db &db, const Call &call);

nlohmann::json incidents_json(Db &db, const Call &call, const std::vector<Id> &ids);
/// The builds, without their failures.
nlohmann::json builds_json(Db &db, const std::vector<Id> &ids);

} // namespace culprit
