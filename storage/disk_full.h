// disk_full.h - The one failure of the database that passes without any repair to it.
#pragma once
#include "storage/sqlite.h"

namespace culprit {

/// There is no room for the write, on the disk or under a quota. Nothing of it was stored.
struct DiskFull : StorageError {
  using StorageError::StorageError;
};

} // namespace culprit
