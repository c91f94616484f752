#include "storage/bisections.h"

#include <fmt/format.h>

#include <sstream>

namespace culprit {
namespace {

constexpr std::string_view columns =
    "b.id, runner, b.state, note, by_person, deterministic, b.track,"
    " b.build, good, bad, most_probes, started_at,"
    " crosses_build_files, prior";
constexpr std::string_view is_open =
    "state IN ('planned', 'waiting', 'running', 'built', 'cancelling')";

Bisection read_bisection(Rows &row) {
  Bisection b;
  row.into(b.id, b.runner, b.state, b.note, b.by_person, b.deterministic, b.track, b.build, b.good,
           b.bad, b.most_probes, b.started_at, b.crosses_build_files);
  std::istringstream shares(row.take<std::string>());
  for (double share = 0; shares >> share;)
    b.prior.push_back(share);
  return b;
}

} // namespace

Id insert_bisection(Db &db, const Bisection &b, Id incident) {
  const Id id =
      db.insert("INSERT INTO bisections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, '')",
                b.runner, b.state, b.note, b.by_person, b.deterministic, b.track, b.build, b.good,
                b.bad, b.most_probes, b.started_at);
  // Another finding that began elsewhere may have another cause, outside the range.
  db.run("INSERT OR IGNORE INTO bisection_scopes SELECT track, ?1, first_build FROM findings"
         " WHERE incident = ?2 AND (first_build = ?3 OR"
         "  last_pass < (SELECT position FROM commits WHERE sha = ?5) AND"
         "  first_fail > (SELECT position FROM commits WHERE sha = ?4))",
         id, incident, b.build, b.good, b.bad);
  return id;
}

void save_bisection(Db &db, const Bisection &b) {
  db.run("UPDATE bisections SET state = ?, note = ?, by_person = ?, most_probes = ? WHERE id = ?",
         b.state, b.note, b.by_person, b.most_probes, b.id);
}

void save_prior(Db &db, const Bisection &b) {
  db.run("UPDATE bisections SET prior = ?, crosses_build_files = ? WHERE id = ?",
         fmt::to_string(fmt::join(b.prior, " ")), b.crosses_build_files, b.id);
}

Bisection load_bisection(Db &db, Id id) {
  return db.query(fmt::format("SELECT {} FROM bisections b WHERE id = ?", columns), id)
      .first(read_bisection)
      .value();
}

std::optional<Bisection> bisection_of_incident(Db &db, Id incident) {
  return db
      .query(fmt::format(
                 "SELECT {} FROM bisections b WHERE id IN (SELECT bisection FROM findings f"
                 " CROSS JOIN bisection_scopes s ON s.track = f.track WHERE f.incident = ?"
                 " AND EXISTS (SELECT 1 FROM failures WHERE finding = f.id AND build = s.build))"
                 " ORDER BY state = 'running' DESC, id DESC LIMIT 1",
                 columns),
             incident)
      .first(read_bisection);
}

std::vector<std::pair<Bisection, Id>> bisections_of_track(Db &db, std::string_view track) {
  static const std::string sql =
      fmt::format("SELECT {}, s.build FROM bisection_scopes s JOIN bisections b ON b.id = bisection"
                  " WHERE s.track = ? ORDER BY bisection DESC",
                  columns);
  return db.query(sql, track).all([](Rows &row) {
    return std::pair<Bisection, Id>{read_bisection(row), row.take<Id>()};
  });
}

std::vector<Bisection> active_bisections(Db &db) {
  return db
      .query(fmt::format("SELECT {} FROM bisections b WHERE id IN (SELECT id FROM bisections WHERE"
                         " state = 'running' UNION SELECT bisection FROM probes WHERE {})"
                         " ORDER BY by_person DESC, id",
                         columns, is_open))
      .all(read_bisection);
}

std::optional<Id> finding_of(Db &db, const Bisection &bisection) {
  return db
      .query(
          "SELECT finding FROM failures INDEXED BY failures_by_build WHERE build = ? AND track = ?",
          bisection.build, bisection.track)
      .value<Id>();
}

Id save_probe(Db &db, const Probe &p) {
  return db.insert("INSERT OR REPLACE INTO probes VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)", p.id,
                   p.bisection, p.commit, p.state, p.asked_at, p.builder, p.request, p.number);
}

std::vector<Probe> probes_of(Db &db, Id bisection) {
  return db
      .query("SELECT id, bisection, sha, state, asked_at, builder, request, number FROM probes"
             " WHERE bisection = ? ORDER BY id",
             bisection)
      .all([](Rows &row) {
        Probe p;
        row.into(p.id, p.bisection, p.commit, p.state, p.asked_at, p.builder, p.request, p.number);
        return p;
      });
}

std::int64_t count_probes_since(Db &db, Time since) {
  return db
      .query(fmt::format(
                 "SELECT count(*) FROM probes WHERE asked_at >= ? AND (number IS NOT NULL OR {})",
                 is_open),
             since)
      .value<std::int64_t>()
      .value_or(0);
}

bool is_request_taken(Db &db, std::string_view builder, Id request) {
  return db.query("SELECT 1 FROM probes WHERE builder = ? AND request = ?", builder, request)
      .next();
}

bool was_probed(Db &db, std::string_view builder, std::string_view commit) {
  return db.query("SELECT 1 FROM probes WHERE builder = ? AND sha = ?", builder, commit).next();
}

std::vector<ProbeRun> load_probe_runs(Db &db, Id bisection, std::string_view track,
                                      std::string_view test) {
  return db
      .query("WITH done AS (SELECT p.id AS probe, c.position, b.id AS build, b.result FROM probes p"
             "  JOIN builds b ON b.builder = p.builder AND b.number = p.number"
             "  JOIN commits c ON c.sha = p.sha WHERE p.bisection = ?1 AND p.state = 'done'),"
             " shown AS (SELECT d.build, s.name FROM done d CROSS JOIN failures f"
             "  INDEXED BY failures_by_build ON f.build = d.build"
             "  JOIN steps s ON s.id = f.step WHERE f.track = ?2)"
             " SELECT d.probe, d.position, d.build, d.result, s.result, s.truncated,"
             "  s.finished_lit_runs, s.other_trouble, d.build IN (SELECT build FROM shown),"
             "  ?3 <> '' AND EXISTS (SELECT 1 FROM failed_tests"
             "   WHERE test = ?3 AND position IS NULL AND build = d.build),"
             "  s.id IS NOT NULL OR EXISTS (SELECT 1 FROM shown)"
             " FROM done d LEFT JOIN steps s ON s.build = d.build AND s.name = coalesce("
             "  (SELECT min(name) FROM shown), (SELECT name FROM bisections o CROSS JOIN failures f"
             "   INDEXED BY failures_by_build ON f.build = o.build JOIN steps ON steps.id = f.step"
             "   WHERE o.id = ?1 AND f.track = ?2))"
             " ORDER BY d.probe",
             bisection, track, test)
      .all([](Rows &row) {
        ProbeRun p;
        row.into(p.probe, p.position, p.run.build, p.run.build_result, p.run.result,
                 p.run.truncated, p.run.finished_lit_runs, p.run.other_trouble, p.showed,
                 p.same_test_failed, p.run.steps_known);
        return p;
      });
}

} // namespace culprit
