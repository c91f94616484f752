// records_json.h - The JSON of the records, as the CLI, the API and the database hold it.
#pragma once
#include "storage/records/failure_json.h"
#include "storage/records/incident.h"

namespace culprit {

struct FileChange;

void to_json(nlohmann::json &out, const Build &build);
void to_json(nlohmann::json &out, const FileChange &file);
void to_json(nlohmann::json &out, const AreaTouch &touch);
void to_json(nlohmann::json &out, const Verdict &verdict);

/// Sets `properties`, and from them `checkouts`. `got_revision` may be missing, a hash, or an
/// object with a hash for each codebase.
void set_properties(Build &build, const nlohmann::json &properties);

/// JSON text for database columns, so that code with SQL need not compile the JSON library.
/// Defined for Failure, Verdict, and lists of strings and of BuilderShare.
template <class T> std::string encode(const T &value);
template <class T> T decode(std::string_view text);

} // namespace culprit
