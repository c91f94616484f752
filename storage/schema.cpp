#include "storage/schema.h"

#include <fmt/core.h>

namespace culprit {

std::string_view triage_sql();
std::string_view publishing_sql();

namespace {

constexpr std::int64_t application_id = 0x43554C50; // "CULP"

std::int64_t number(Db &db, const std::string &sql) {
  return db.query(sql).value<std::int64_t>().value_or(0);
}

} // namespace

std::span<const std::string_view> migrations() {
  static const std::string format_1 = std::string(triage_sql()).append(publishing_sql());
  static const std::array<std::string_view, 1> all = {format_1};
  return all;
}

void migrate(Db &db, std::span<const std::string_view> scripts) {
  const auto format = static_cast<size_t>(number(db, "PRAGMA user_version"));
  if (number(db, "PRAGMA application_id") != application_id &&
      number(db, "SELECT count(*) FROM sqlite_schema") > 0)
    throw StorageError("the database was not made by culprit; choose another --data folder");
  if (format > scripts.size())
    throw StorageError(fmt::format(
        "the database has format {}, but this culprit knows formats up to {}; upgrade culprit",
        format, scripts.size()));
  db.run_script("PRAGMA journal_mode = WAL");
  if (format == scripts.size())
    return;
  try {
    db.run_script("BEGIN IMMEDIATE");
    for (const std::string_view script : scripts.subspan(format))
      db.run_script(std::string(script));
    db.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                              application_id, scripts.size()));
  } catch (...) {
    db.roll_back();
    throw;
  }
}

} // namespace culprit
