// bisections.h - Queries on bisections and their probes.
#pragma once
#include "storage/records/bisection.h"
#include "storage/sqlite.h"

namespace culprit {

/// Its probes will bear on the failures that `incident` has now.
Id insert_bisection(Db &db, const Bisection &bisection, Id incident);
/// Saves `state`, `note`, `by_person` and `most_probes`.
void save_bisection(Db &db, const Bisection &bisection);
/// Saves `prior` and `crosses_build_files`.
void save_prior(Db &db, const Bisection &bisection);

Bisection load_bisection(Db &db, Id id);
/// The newest that bears on any of its failures.
std::optional<Bisection> bisection_of_incident(Db &db, Id incident);
/// Newest first, each with the build in which the failures that it is about began.
std::vector<std::pair<Bisection, Id>> bisections_of_track(Db &db, std::string_view track);
/// Those that are running, or have probes to cancel. People's come first, then the oldest.
std::vector<Bisection> active_bisections(Db &db);
/// The finding that holds the failure which the bisection began with.
std::optional<Id> finding_of(Db &db, const Bisection &bisection);

/// Inserts it if its id is 0. Returns the id.
Id save_probe(Db &db, const Probe &probe);
std::vector<Probe> probes_of(Db &db, Id bisection);
/// The probes that were asked for at `since` or later, but for those that ended without a build.
std::int64_t count_probes_since(Db &db, Time since);
bool is_request_taken(Db &db, std::string_view builder, Id request);
/// Whether a probe has asked this builder for this commit.
bool was_probed(Db &db, std::string_view builder, std::string_view commit);
/// Of the probes that are done. `test` is the track's, or empty.
std::vector<ProbeRun> load_probe_runs(Db &db, Id bisection, std::string_view track,
                                      std::string_view test);

} // namespace culprit
