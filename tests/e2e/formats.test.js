// A database of each released format opens whole. tests/fixtures/generate.js makes the fixtures.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { settings } from "../fixtures/settings.js";
import { BotLab } from "./support/bot_lab.js";
import { serve } from "./support/culprit.js";
import { examine, sql } from "./support/database.js";
import { newFolder, run, writeFiles } from "./support/process.js";

const fixtures = fileURLToPath(new URL("../fixtures", import.meta.url));
const formats = readdirSync(fixtures).filter((name) => name.startsWith("format-"));
const schemaOf = (data) => sql(data, "SELECT name, sql FROM sqlite_schema ORDER BY name");

/** `actual`, without the fields that were added after `expected` was written. */
function asKnownTo(expected, actual) {
  if (!expected || !actual || typeof expected !== "object") return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => asKnownTo(expected[index], item));
  return Object.fromEntries(
    Object.entries(expected).map(([key, value]) => [key, asKnownTo(value, actual[key])]),
  );
}

const fresh = newFolder();
await (await serve([], { data: fresh })).stop();

test("every format has a fixture", () => {
  const [{ user_version }] = sql(fresh, "PRAGMA user_version");
  for (let format = 1; format <= user_version; format++)
    assert.ok(formats.includes(`format-${format}`), "run tests/fixtures/generate.js");
});

for (const format of formats)
  test(`a database of ${format} opens with every fact`, async () => {
    const unpack = (name) => gunzipSync(readFileSync(join(fixtures, format, `${name}.gz`)));
    const path = newFolder();
    run("git", [
      "clone",
      "-q",
      "--bare",
      "-b",
      "main",
      join(fixtures, format, "repository.bundle"),
      path,
    ]);
    const lab = await BotLab.create({ path });
    lab.github.gate = new Promise(() => {}); // It knows nothing of the story, so it stays silent.
    writeFiles(lab.data, { "culprit.db": unpack("culprit.db") });
    sql(lab.data, "UPDATE kept_logs SET stored_at = unixepoch()"); // Or the logs would expire.
    const daemon = await lab.start(settings);
    assert.deepEqual(
      schemaOf(lab.data),
      schemaOf(fresh),
      "a released format was changed in place; add a script to migrations() instead",
    );
    await daemon.settle();

    for (const [route, expected] of Object.entries(JSON.parse(unpack("expected.json")))) {
      const actual =
        typeof expected === "string"
          ? await (await daemon.request(route)).text()
          : await daemon.get(route);
      assert.deepEqual({ [route]: asKnownTo(expected, actual) }, { [route]: expected });
    }
    const { error, set_aside } = await daemon.get("status");
    assert.deepEqual([error, set_aside], [null, []]);
    await lab.stop();
    examine(lab.data);
  });
