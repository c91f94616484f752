#include "storage/configure_logs.h"

namespace culprit {

std::vector<LoggedStep> logged_steps_near(Db &db, std::string_view builder, std::int64_t number,
                                          int limit) {
  return db
      .query("SELECT b.id, s.name FROM ("
             " SELECT * FROM (SELECT id, number FROM builds WHERE builder = ?1 AND number < ?2"
             "  ORDER BY number DESC LIMIT ?3) UNION ALL"
             " SELECT * FROM (SELECT id, number FROM builds WHERE builder = ?1 AND number > ?2"
             "  ORDER BY number LIMIT ?3)) b"
             " CROSS JOIN steps s ON s.build = b.id WHERE s.log_bytes > 0"
             " ORDER BY b.number > ?2, abs(b.number - ?2)",
             builder, number, limit)
      .all([](Rows &row) {
        LoggedStep step;
        row.into(step.build, step.name);
        return step;
      });
}

std::string log_stamp(Db &db, Id build) {
  return db
      .query("SELECT r.builds || ' ' || (SELECT total(log_bytes) FROM steps WHERE build = b.id)"
             " FROM builds b JOIN builders r ON r.name = b.builder WHERE b.id = ?",
             build)
      .value<std::string>()
      .value_or("");
}

std::vector<std::string> logged_step_names(Db &db, std::string_view builder) {
  return db.query("SELECT name FROM logged_steps WHERE builder = ?", builder).column<std::string>();
}

} // namespace culprit
