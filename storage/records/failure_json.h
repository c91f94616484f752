// failure_json.h - The JSON of the parser's values, as the CLI, the API and the database hold it.
#pragma once
#include "parsers/failure.h"

#include <nlohmann/json_fwd.hpp>

#include <iosfwd>

namespace culprit {

void to_json(nlohmann::json &out, const Check &check);
void from_json(const nlohmann::json &in, Check &check);
void to_json(nlohmann::json &out, const Report &report);
void to_json(nlohmann::json &out, const Failure &failure);
void from_json(const nlohmann::json &in, Failure &failure);
/// {report, failures, flaky_passes, truncated}
void to_json(nlohmann::json &out, const ParsedLog &log);
/// The same object, a failure at a time, since a tree of them all takes several times their memory.
void write_json(std::ostream &out, ParsedLog log);

} // namespace culprit
