// findings.h - Queries on findings: the verdict on each run of failures.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// Updates the finding with that id, or adds it if the id is 0, and lets go of its failures that
/// have lost their place on the branch. Returns the id.
Id save_finding(Db &db, const Finding &finding, const Verdict &verdict);
void attach_failure(Db &db, Id failure, Id finding);
void delete_finding(Db &db, Id id);

Finding load_finding(Db &db, Id id);
std::string load_verdict_json(Db &db, Id finding);
Verdict load_verdict(Db &db, Id finding);
/// The track's findings that begin at `since` or later.
std::vector<Finding> findings_of_track(Db &db, std::string_view track, Position since);
/// Where the oldest of the track's newest `count` findings begins.
std::optional<Position> start_of_recent_findings(Db &db, std::string_view track, int count);
/// Whether one of the track's findings from before `position` is a flake.
bool flaked_before(Db &db, std::string_view track, Position position);
/// Whether the track has a finding that is a flake, or that has not ended.
bool is_watched(Db &db, std::string_view track);
std::vector<Finding> findings_of_build(Db &db, Id build);
std::vector<Finding> findings_of_incident(Db &db, Id incident);
/// The findings that began in `build` and have strong evidence against a commit.
std::vector<Finding> proven_findings(Db &db, Id build);

} // namespace culprit
