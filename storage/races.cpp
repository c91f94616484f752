#include "storage/races.h"

namespace culprit {

std::vector<Finding> recent_races(Db &db, Id build, int builds) {
  return db
      .query("SELECT DISTINCT track, symptom, key FROM findings WHERE cause = 'flaky'"
             " AND instr(symptom, 'ThreadSanitizer') AND first_build IN"
             " (SELECT b.id FROM builds own CROSS JOIN builds b ON b.builder = own.builder"
             "  AND b.position <= own.position WHERE own.id = ? ORDER BY b.position DESC LIMIT ?)"
             " ORDER BY key",
             build, builds)
      .all([](Rows &row) {
        Finding race;
        row.into(race.track, race.symptom, race.key);
        return race;
      });
}

} // namespace culprit
