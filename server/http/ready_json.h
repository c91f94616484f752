// ready_json.h - Stored JSON on its way into a reply, without being parsed and printed again.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include <string>

namespace culprit {

/// A value that dump_reply() prints as `text`. Nothing can be read from it.
nlohmann::json ready(std::string_view text);

void dump_reply(const nlohmann::json &value, std::string &out);

} // namespace culprit
