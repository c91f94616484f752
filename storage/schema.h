// schema.h - The database format and its migrations.
#pragma once
#include "storage/sqlite.h"

#include <span>

namespace culprit {

/// Element N is the script that turns format N into format N + 1; format 0 is an empty file.
std::span<const std::string_view> migrations();

/// Opens the database, or makes it, and migrates it. A newer one is refused before SQLite sees it,
/// since merely opening it would fold in its write-ahead log. The process must not have it open.
Db open_database(const std::string &path, std::span<const std::string_view> scripts = migrations());

/// Brings `db` to the last format of `scripts`, all or nothing. Refuses a database that is newer or
/// that belongs to another program.
void migrate(Db &db, std::span<const std::string_view> scripts = migrations());

} // namespace culprit
