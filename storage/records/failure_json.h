// failure_json.h - The JSON of the parser's values, as the CLI, the API and the database hold it.
#pragma once
#include "parsers/failure.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

void to_json(nlohmann::json &out, const Failure &failure);
void from_json(const nlohmann::json &in, Failure &failure);
/// {report, failures, flaky_passes, truncated}
void to_json(nlohmann::json &out, const ParsedLog &log);

} // namespace culprit
