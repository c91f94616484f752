// stored_time.h - Cursors and deadlines that outlive a restart.
#pragma once
#include "storage/records/text.h"
#include "storage/store.h"

namespace culprit::github {

inline std::optional<Time> load_time(Store &store, std::string_view setting) {
  return parsing::leading_number<Time>(
      store.read([&](Db &db) { return load_setting(db, setting); }).value_or(""));
}

inline void save_time(Db &db, std::string_view setting, std::optional<Time> time) {
  save_setting(db, setting, time ? std::to_string(*time) : "");
}

} // namespace culprit::github
