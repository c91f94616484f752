// views_json.h - JSON that several routes share.
#pragma once
#include "server/pipeline/views.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// The parser's failure, with `step`, `incident` and `verdict`.
void to_json(nlohmann::json &out, const JudgedFailure &judged);

/// The builds, without their failures.
nlohmann::json builds_json(Db &db, const std::vector<Id> &ids);

} // namespace culprit
