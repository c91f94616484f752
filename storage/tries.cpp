#include "storage/tries.h"

namespace culprit {

int count_build_try(Db &db, Id build) {
  return db.query("UPDATE build_queue SET tries = tries + 1 WHERE build = ? RETURNING tries", build)
      .value<int>()
      .value_or(0);
}

int count_track_try(Db &db, std::string_view track) {
  return db.query("UPDATE track_queue SET tries = tries + 1 WHERE track = ? RETURNING tries", track)
      .value<int>()
      .value_or(0);
}

void forget_track_tries(Db &db, std::string_view track) {
  db.run("UPDATE track_queue SET tries = 0 WHERE track = ?", track);
}

void forget_tries(Db &db) {
  db.run("UPDATE build_queue SET tries = 0 WHERE tries > 0");
  db.run("UPDATE track_queue SET tries = 0 WHERE tries > 0");
}

} // namespace culprit
