// failures.h - Queries on parsed failures.
#pragma once
#include "storage/crowds.h"

namespace culprit {

struct NewFailure {
  std::string track, symptom;
  Failure failure;
  Followers followers;
};
/// The failure gets its position when its build's placement is saved.
void insert_failure(Db &db, Id build, Id step, const NewFailure &fresh);
void delete_failures_of_step(Db &db, Id build, Id step);

std::optional<StoredFailure> load_failure(Db &db, Id id);
/// Followers come too, each with the id of its leader.
std::vector<StoredFailure> failures_of_build(Db &db, Id build);

/// The track's placed failures at `since` or later.
std::vector<Sighting> load_sightings(Db &db, std::string_view track, Position since);
/// How many tests fail in `build` with this symptom that did not fail in `earlier_build`.
int count_new_failures(Db &db, Id build, std::string_view symptom, Id earlier_build);
/// The first position after `after` at which `test` failed, on any builder and for any cause.
std::optional<Position> first_failure_of_test(Db &db, std::string_view test, Position after);
/// The builds at `since` or later in which `test` failed, for whatever cause.
std::vector<Id> builds_failing_test(Db &db, std::string_view test, Position since);

} // namespace culprit
