// marks.h - Queries for strips and grids, which need many builds but little of each.
#pragma once
#include "storage/records/incident.h"
#include "storage/records/mark.h"
#include "storage/sqlite.h"

namespace culprit {

/// The builder's newest builds, oldest first.
std::vector<Mark> newest_marks(Db &db, std::string_view builder, int limit);
/// Its first `limit` builds from `from` to `to`, in the branch's order.
std::vector<Mark> marks_between(Db &db, std::string_view builder, Position from, Position to,
                                int limit);
/// The position of its last build at or before `position` that ran to a result.
std::optional<Position> last_result_until(Db &db, std::string_view builder, Position position);

/// The outcome of a build with regard to `incident`.
MarkOutcome outcome_for(Db &db, const Mark &mark, const Incident &incident);

} // namespace culprit
