// backup.h - Reads a database that a daemon may be using, and copies it.
#pragma once
#include "storage/sqlite.h"

#include <filesystem>

namespace culprit {

/// Where a data folder has its database, if it has one.
std::filesystem::path database_in(const std::filesystem::path &folder);
/// Whether a daemon or a reindex holds the folder.
bool is_folder_in_use(const std::filesystem::path &folder);

/// Makes, migrates and locks nothing. Throws StorageError unless the file is a database of culprit,
/// in a format that this version knows.
Db open_existing(const std::filesystem::path &file);

/// Writes one moment's state, without free space, into the empty file `copy`, and opens that. It
/// reads every row, so it fails on a damaged page, and it holds up no writer.
Db copy_database(Db &db, const std::filesystem::path &copy);

} // namespace culprit
