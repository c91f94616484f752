// A data folder's database, through the sqlite3 program.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { newFolder, run } from "./process.js";

/** The rows of the last statement. */
export const sql = (data, ...statements) =>
  JSON.parse(run("sqlite3", ["-json", join(data, "culprit.db"), ...statements]) || "[]");

/**
 * Asserts that the database is sound, and returns the rows of `query`. It reads a copy, so that
 * recovering from a crash is left to the daemon.
 */
export function examine(data, query = "SELECT 1") {
  const copy = newFolder();
  cpSync(data, copy, { recursive: true });
  assert.deepEqual(sql(copy, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
  assert.deepEqual(sql(copy, "PRAGMA foreign_key_check"), []);
  const rows = sql(copy, "SELECT 1 FROM sqlite_schema LIMIT 1").length ? sql(copy, query) : [];
  rmSync(copy, { recursive: true });
  return rows;
}

export const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Every file's name and digest. */
export const fingerprint = (data) =>
  readdirSync(data).map((name) => [name, digest(readFileSync(join(data, name)))]);
