#include "storage/marks.h"

namespace culprit {
namespace {

std::string select_marks(const std::string &rest) {
  return "SELECT id, number, position, sha, finished_at, result FROM builds WHERE builder = ? " +
         rest;
}

Mark read_mark(Rows &row) {
  Mark mark;
  row.into(mark.build, mark.number, mark.position, mark.commit, mark.finished_at);
  if (const auto result = row.take<Result>(); !passed(result))
    mark.outcome = result == Result::Failure ? MarkOutcome::Failed : MarkOutcome::Interrupted;
  return mark;
}

bool shows(Db &db, Id build, const Incident &incident) {
  return db
      .query("SELECT 1 FROM failures INDEXED BY failures_by_build WHERE build = ? AND incident = ? "
             "AND finding IS NOT NULL",
             build, incident.id)
      .next();
}

} // namespace

std::vector<Mark> newest_marks(Db &db, std::string_view builder, int limit) {
  std::vector<Mark> marks = db.query(select_marks("AND placement NOT IN ('other-branch', 'probe')"
                                                  " ORDER BY number DESC LIMIT ?"),
                                     builder, limit)
                                .all(read_mark);
  std::ranges::reverse(marks);
  return marks;
}

std::vector<Mark> marks_between(Db &db, std::string_view builder, Position from, Position to,
                                int limit) {
  return db
      .query(select_marks("AND position BETWEEN ? AND ? ORDER BY position, finished_at LIMIT ?"),
             builder, from, to, limit)
      .all(read_mark);
}

std::optional<Position> last_result_until(Db &db, std::string_view builder, Position position) {
  return db
      .query("SELECT position FROM builds WHERE builder = ? AND position <= ?"
             " AND result IN ('success', 'warnings', 'failure') ORDER BY position DESC LIMIT 1",
             builder, position)
      .value<Position>();
}

MarkOutcome outcome_for(Db &db, const Mark &mark, const Incident &incident) {
  if (shows(db, mark.build, incident)) // A step may fail without making its build red.
    return MarkOutcome::Failed;
  return mark.outcome == MarkOutcome::Failed ? MarkOutcome::FailedOtherwise : mark.outcome;
}

} // namespace culprit
