#include "storage/schema.h"

#include <fmt/core.h>

#include <fstream>

namespace culprit {

std::string_view triage_sql();
std::string_view publishing_sql();

namespace {

constexpr std::int64_t application_id = 0x43554C50; // "CULP"

std::int64_t number(Db &db, const std::string &sql) {
  return db.query(sql).value<std::int64_t>().value_or(0);
}

void refuse_newer(size_t format, size_t known) {
  if (format > known)
    throw StorageError(fmt::format(
        "the database has format {}, but this culprit knows formats up to {}; upgrade culprit",
        format, known));
}

/// From the header that SQLite's file format describes. 0 unless the file is culprit's.
size_t format_in_header(const std::string &path) {
  constexpr size_t user_version_at = 60, application_id_at = 68;
  std::array<char, 100> header{};
  std::ifstream(path, std::ios::binary).read(header.data(), header.size());
  const auto field = [&](size_t offset) {
    std::uint32_t value = 0;
    for (const char byte : std::span(header).subspan(offset, sizeof value))
      value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  };
  return field(application_id_at) == application_id ? field(user_version_at) : 0;
}

} // namespace

std::span<const std::string_view> migrations() {
  static const std::string format_1 = std::string(triage_sql()).append(publishing_sql());
  static const std::array<std::string_view, 1> all = {format_1};
  return all;
}

Db open_database(const std::string &path, std::span<const std::string_view> scripts) {
  refuse_newer(format_in_header(path), scripts.size());
  Db db(path);
  migrate(db, scripts);
  return db;
}

void migrate(Db &db, std::span<const std::string_view> scripts) {
  const auto format = static_cast<size_t>(number(db, "PRAGMA user_version"));
  if (number(db, "PRAGMA application_id") != application_id &&
      number(db, "SELECT count(*) FROM sqlite_schema") > 0)
    throw StorageError("the database was not made by culprit; choose another --data folder");
  refuse_newer(format, scripts.size());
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
  db.run_script("PRAGMA wal_checkpoint(TRUNCATE)"); // Puts the new format in the file's header.
}

} // namespace culprit
