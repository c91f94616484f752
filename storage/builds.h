// builds.h - Queries on builds, their steps and their builders.
#pragma once
#include "storage/records/incident.h"
#include "storage/sqlite.h"

namespace culprit {

/// Stores a build with its steps and logs. Returns nothing, and changes nothing, if the builder
/// already has that number. A `probe` is not counted among its builder's builds.
std::optional<Id> insert_build(Db &db, const Build &build, bool probe = false);
/// Adds the steps that the build lacks, and the logs that its steps lack.
void merge_steps(Db &db, Id build, const std::vector<Step> &steps);
/// Saves what parsing found out about a step.
void save_parsed_step(Db &db, const Step &step, bool other_trouble);
/// Saves `placement`, `position`, `commit` and `outside`.
void save_placement(Db &db, const Build &build);

std::optional<Id> find_build(Db &db, std::string_view builder, std::int64_t number);
Build load_build(Db &db, Id id);

std::vector<Id> waiting_builds(Db &db);
/// The builds placed at `position` or later.
std::vector<Id> builds_from(Db &db, Position position);
bool is_placed(Db &db, Id build);

/// A position that leaves at least `count` of the builder's builds before `position`, or all.
Position start_of_builds_before(Db &db, std::string_view builder, Position position, int count);
/// A builder's builds at `start` or later, in the branch's order.
std::vector<StepRun> load_step_runs(Db &db, std::string_view builder, std::string_view step,
                                    Position start);
/// The builder's first build that holds the commit at `position` and ran to a result.
std::optional<Id> first_build_holding(Db &db, std::string_view builder, Position position);
/// Each builder's first build from `from` to `to` that passed, or failed for nothing but lit tests.
std::vector<Id> first_tested_builds(Db &db, Position from, Position to);
/// Highest numbers first, of those up to `last_number`.
std::vector<Id> newest_builds(Db &db, std::string_view builder, int limit,
                              std::int64_t last_number = no_end);

std::optional<Builder> find_builder(Db &db, std::string_view name);
/// By name. A negative limit means all.
std::vector<Builder> list_builders(Db &db, std::string_view after_name = "", int limit = -1);
std::int64_t count_builds(Db &db);
/// Remembers that the builder runs a lit suite.
void note_suite(Db &db, std::string_view builder, std::string_view suite);
std::vector<std::string> builders_of_suite(Db &db, std::string_view suite);

} // namespace culprit
