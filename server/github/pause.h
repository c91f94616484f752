// pause.h - The switch that stops all writing to GitHub. It is stored, so it outlives a restart.
#pragma once
#include "storage/sqlite.h"

namespace culprit::github {

struct Pause {
  Time since = 0;
  std::string reason; ///< May be empty.
};

std::optional<Pause> load_pause(Db &db);
void save_pause(Db &db, const std::optional<Pause> &pause);

} // namespace culprit::github
