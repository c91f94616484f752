#include "storage/builds.h"

#include "storage/logs.h"
#include "storage/queues.h"
#include "storage/records/records_json.h"
#include "storage/result_totals.h"

namespace culprit {
namespace {

using Strings = std::vector<std::string>;

Step read_step(Rows &row) {
  Step step;
  row.into(step.id, step.name, step.result, step.log_bytes, step.truncated, step.parsed,
           step.finished_lit_runs, step.log_expired);
  step.sections = decode<Strings>(row.take<std::string>());
  return step;
}

Builder read_builder(Rows &row) {
  Builder builder;
  row.into(builder.name, builder.builds, builder.failed_builds);
  builder.tags = decode<Strings>(row.take<std::string>());
  return builder;
}

} // namespace

std::optional<Id> insert_build(Db &db, const Build &build, bool probe) {
  if (find_build(db, build.builder, build.number))
    return std::nullopt;
  const std::string tags = encode(build.tags);
  const Id id = db.insert(
      "INSERT INTO builds (builder, number, worker, branch, revision, checkouts, result,"
      " started_at, finished_at, remote_id, silent, url, tags, properties, placement, sha, outside)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', '')",
      build.builder, build.number, build.worker, build.branch, build.revision,
      encode(build.checkouts), build.result, build.started_at, build.finished_at, build.remote_id,
      contains(build.tags, "silent"), build.url, tags, build.properties,
      probe ? Placement::Probe : Placement::Queued);
  if (!probe)
    db.run("INSERT INTO builders VALUES (?1, ?2, 1, ?3) ON CONFLICT DO UPDATE"
           " SET tags = ?2, builds = builds + 1, failed_builds = failed_builds + ?3",
           build.builder, tags, build.result == Result::Failure);
  if (!probe && (passed(build.result) || build.result == Result::Failure))
    count_result(db, build.builder, build.finished_at);
  merge_steps(db, id, build.steps);
  return id;
}

void merge_steps(Db &db, Id build, const std::vector<Step> &steps) {
  int ordinal = 0;
  for (const Step &step : steps) {
    const std::optional<Id> changed =
        db.query("INSERT INTO steps (build, ordinal, name, result, log_bytes, truncated)"
                 " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE"
                 " SET log_bytes = ?5, truncated = ?6, parsed = 0 WHERE log_bytes = 0 AND ?5 > 0"
                 " RETURNING id",
                 build, ordinal++, step.name, step.result, step.log_bytes, step.truncated)
            .value<Id>();
    if (!changed || step.frames.empty())
      continue;
    save_log(db, *changed, step.frames);
    db.run("INSERT OR IGNORE INTO logged_steps SELECT builder, ? FROM builds WHERE id = ?",
           step.name, build);
  }
}

void save_parsed_step(Db &db, const Step &step, bool other_trouble) {
  // A log that arrived meanwhile changes log_bytes, and leaves the step to be parsed again.
  db.run("UPDATE steps SET parsed = 1, truncated = ?, finished_lit_runs = ?, other_trouble = ?,"
         " sections = ? WHERE id = ? AND log_bytes = ?",
         step.truncated, step.finished_lit_runs, other_trouble, encode(step.sections), step.id,
         step.log_bytes);
}

void save_placement(Db &db, const Build &build) {
  db.run("UPDATE builds SET placement = ?1, position = ?2, sha = ?3, outside = ?4,"
         " lag = (SELECT max(0, finished_at - time) FROM commits WHERE commits.sha = ?3) WHERE id "
         "= ?5",
         build.placement, build.position, build.commit, build.outside, build.id);
  db.run("UPDATE failures SET position = ?1 WHERE build = ?2 AND position IS NOT ?1",
         build.position, build.id);
}

std::optional<Id> find_build(Db &db, std::string_view builder, std::int64_t number) {
  return db.query("SELECT id FROM builds WHERE builder = ? AND number = ?", builder, number)
      .value<Id>();
}

Build load_build(Db &db, Id id) {
  Rows row = db.query("SELECT builder, number, worker, branch, revision, result, started_at,"
                      " finished_at, remote_id, placement, position, sha, outside, url, properties,"
                      " checkouts, tags FROM builds WHERE id = ?",
                      id);
  if (!row.next())
    throw std::out_of_range("no build has the id " + std::to_string(id));
  Build build{.id = id};
  row.into(build.builder, build.number, build.worker, build.branch, build.revision, build.result,
           build.started_at, build.finished_at, build.remote_id, build.placement, build.position,
           build.commit, build.outside, build.url, build.properties);
  build.checkouts = decode<Strings>(row.take<std::string>());
  build.tags = decode<Strings>(row.take<std::string>());
  build.steps = db.query("SELECT id, name, result, log_bytes, truncated, parsed, finished_lit_runs,"
                         " log_expired, sections FROM steps WHERE build = ? ORDER BY ordinal",
                         id)
                    .all(read_step);
  return build;
}

std::vector<Id> waiting_builds(Db &db) {
  return db.query("SELECT id FROM builds WHERE placement = 'waiting'").column<Id>();
}

std::vector<Id> builds_from(Db &db, Position position) {
  return db.query("SELECT id FROM builds WHERE position >= ?", position).column<Id>();
}

bool is_placed(Db &db, Id build) {
  return db.query("SELECT position FROM builds WHERE id = ?", build).value<Position>().has_value();
}

Position start_of_builds_before(Db &db, std::string_view builder, Position position, int count) {
  return db
      .query("SELECT position FROM builds WHERE builder = ? AND position < ?"
             " ORDER BY position DESC LIMIT 1 OFFSET ?",
             builder, position, count)
      .value<Position>()
      .value_or(no_start);
}

std::vector<StepRun> load_step_runs(Db &db, std::string_view builder, std::string_view step,
                                    Position start) {
  return db
      .query("SELECT b.id, b.worker, b.outside, b.position, b.finished_at, b.result,"
             " b.silent, s.id IS NOT NULL OR EXISTS (SELECT 1 FROM steps WHERE build = b.id),"
             " s.result, s.id, s.log_bytes > 0, b.remote_id IS NOT NULL AND NOT EXISTS"
             "  (SELECT 1 FROM log_requests r WHERE r.build = b.id AND r.step = ?2"
             "   AND (r.next_try IS NULL OR r.attempts >= ?4)),"
             " s.truncated, s.finished_lit_runs, s.other_trouble"
             " FROM builds b LEFT JOIN steps s ON s.build = b.id AND s.name = ?2"
             " WHERE b.builder = ?1 AND b.position >= ?3 AND s.parsed IS NOT 0"
             " ORDER BY b.position, b.finished_at, b.id",
             builder, step, start, awaited_attempts)
      .all([](Rows &row) {
        StepRun run;
        row.into(run.build, run.worker, run.outside, run.position, run.finished_at,
                 run.build_result, run.silent, run.steps_known, run.result, run.step, run.has_log,
                 run.fetchable, run.truncated, run.finished_lit_runs, run.other_trouble);
        return run;
      });
}

std::optional<Id> first_build_holding(Db &db, std::string_view builder, Position position) {
  return db
      .query("SELECT id FROM builds WHERE builder = ? AND position >= ?"
             " AND result IN ('success', 'warnings', 'failure')"
             " ORDER BY position, finished_at LIMIT 1",
             builder, position)
      .value<Id>();
}

std::vector<Id> first_tested_builds(Db &db, Position from, Position to) {
  return db
      .query("SELECT id FROM (SELECT (SELECT id FROM builds b WHERE builder = name AND position "
             "BETWEEN ? AND ?"
             " AND (result IN ('success', 'warnings') OR result = 'failure' AND EXISTS (SELECT 1 "
             "FROM steps WHERE build = b.id AND finished_lit_runs > 0 AND NOT other_trouble AND "
             "NOT truncated))"
             " ORDER BY position LIMIT 1) AS id FROM builders LIMIT -1) WHERE id IS NOT NULL",
             from, to)
      .column<Id>();
}

void note_suite(Db &db, std::string_view builder, std::string_view suite) {
  db.run("INSERT OR IGNORE INTO builder_suites VALUES (?, ?)", suite, builder);
}

std::vector<std::string> builders_of_suite(Db &db, std::string_view suite) {
  return db.query("SELECT builder FROM builder_suites WHERE suite = ?", suite)
      .column<std::string>();
}

std::vector<Id> newest_builds(Db &db, std::string_view builder, int limit,
                              std::int64_t last_number) {
  return db
      .query("SELECT id FROM builds WHERE builder = ? AND number <= ? AND placement <> 'probe'"
             " ORDER BY number DESC LIMIT ?",
             builder, last_number, limit)
      .column<Id>();
}

std::optional<Builder> find_builder(Db &db, std::string_view name) {
  return db.query("SELECT name, builds, failed_builds, tags FROM builders WHERE name = ?", name)
      .first(read_builder);
}

std::vector<Builder> list_builders(Db &db, std::string_view after_name, int limit) {
  return db
      .query("SELECT name, builds, failed_builds, tags FROM builders WHERE name > ?"
             " ORDER BY name LIMIT ?",
             after_name, limit)
      .all(read_builder);
}

std::int64_t count_builds(Db &db) {
  return db.query("SELECT sum(builds) FROM builders").value<std::int64_t>().value_or(0);
}

} // namespace culprit
