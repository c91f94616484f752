// Seeds history in bulk, by copying the rows that the daemon made of the first day to later days.
//
// The copies have their own day's times, commits and ids. Only the text of their verdicts and
// comments still names the first day's commits, which costs a reader the same.

import { run } from "../../e2e/support/process.js";
import { commitsPerDay, numbersPerDay, secondsPerDay } from "./day.js";

const tables = ["builds", "steps", "incidents", "findings", "failures"];

function copyDay(day) {
  const id = (table, column) => `${column} = ${column} + (SELECT ${table} FROM last)`;
  const plus = (amount, columns) =>
    columns.map((c) => `${c} = iif(${c} BETWEEN 1 AND 1e15, ${c} + ${amount}, ${c})`);
  const later = (...columns) => plus(day * secondsPerDay, columns);
  const further = (...columns) => plus(day * commitsPerDay, columns);
  const commit = (sha) =>
    `coalesce((SELECT b.sha FROM main.commits a JOIN main.commits b ON b.position = a.position + ${day * commitsPerDay} WHERE a.sha = ${sha}), '')`;
  const commits = (...columns) => columns.map((c) => `${c} = ${commit(`t.${c}`)}`);
  // A flake and a machine's fault keep their incident from day to day.
  const daily = "incident IN (SELECT id FROM daily)";
  const key = `key = CASE WHEN key LIKE 'blamed %' THEN 'blamed ' || ${commit("substr(t.key, 8)")} WHEN key LIKE 'track %' THEN key ELSE key || ' ${day}' END`;
  const incident = `incident = incident + iif(${daily}, (SELECT incidents FROM last), 0)`;
  const copy = (table, changes, where = "1") =>
    `CREATE TEMP TABLE t AS SELECT * FROM first.${table} WHERE ${where};
     UPDATE t SET ${changes.flat().join(", ")};
     INSERT OR REPLACE INTO main.${table} SELECT * FROM t; DROP TABLE t;`;
  return [
    `CREATE TEMP TABLE last AS SELECT ${tables.map((t) => `(SELECT max(id) FROM main.${t}) AS ${t}`)};`,
    copy("builds", [
      id("builds", "id"),
      `number = number + ${day * numbersPerDay}`,
      later("started_at", "finished_at"),
      further("position"),
      commits("sha"),
    ]),
    copy("steps", [id("steps", "id"), id("builds", "build")]),
    copy("log_frames", [id("steps", "step")]),
    copy(
      "incidents",
      [
        id("incidents", "id"),
        key,
        later("first_seen", "last_seen"),
        further("broken_from", "broken_to"),
        commits("revert", "fix"),
      ],
      "id IN (SELECT id FROM daily)",
    ),
    copy("incident_builders", [incident], daily),
    copy("incident_areas", [incident], daily),
    copy("incident_events", ["id = NULL", incident, later("time")], daily),
    copy("comments", ["id = NULL", incident, commits("sha"), later("created_at", "updated_at")]),
    copy("findings", [
      id("findings", "id"),
      id("builds", "first_build"),
      id("failures", "first_failure"),
      incident,
      key,
      `track = iif(${daily} AND cause = 'regression', track || ' ${day}', track)`,
      further("last_pass", "first_fail", "last_fail"),
      `next_pass = min(next_pass, last_fail + 7) + ${day * commitsPerDay}`,
      later("first_seen", "last_seen"),
      commits("proven_commit", "revert", "fix"),
    ]),
    copy("finding_verdicts", [id("findings", "finding")]),
    copy("result_totals", [
      `start = start + ${day * secondsPerDay}`,
      "total = total + (SELECT max(total) FROM main.result_totals m WHERE m.builder = t.builder)",
    ]),
    copy("failures", [
      ["failures", "builds", "steps", "findings"].map((table, n) =>
        id(table, ["id", "build", "step", "finding"][n]),
      ),
      "track = (SELECT track FROM main.findings WHERE id = t.finding + (SELECT findings FROM last))",
      further("position"),
      later("finished_at"),
      incident,
    ]),
    copy("blame_fates", [commits("sha")]),
    copy("failure_texts", [id("failures", "failure")]),
    `UPDATE main.builders SET (builds, failed_builds) =
       (SELECT main.builders.builds + builds, main.builders.failed_builds + failed_builds
        FROM first.builders f WHERE f.name = main.builders.name);`,
    "DROP TABLE last;",
  ].join("\n");
}

/** `first` is the database as it was after day 0. No daemon may be using `database`. */
export function copyDays(database, first, from, until) {
  const input = [
    `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;
     PRAGMA temp_store = MEMORY; ATTACH '${first}' AS first; BEGIN;
     UPDATE main.findings SET next_pass = last_fail + 7 WHERE next_pass > 1e15;
     CREATE TEMP TABLE daily AS SELECT id FROM first.incidents WHERE key NOT LIKE 'track %';`,
    ...Array.from({ length: until - from }, (_, n) => copyDay(from + n)),
    "COMMIT; PRAGMA main.journal_mode = WAL;",
  ].join("\n");
  run("sqlite3", ["-bail", database], { input });
}
