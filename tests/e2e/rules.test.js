// An operator's rule, from a config file as editors save it, gives one answer in every interface.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build, cliJson, serve } from "./support/culprit.js";
import { newFolder, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const toml = `[[rules]]
name = "board"
pattern = 'board \\d+ is down'
kind = "infra"
summary = "a test board failed (café rack)"
`;
const log = "flashing\nboard 7 is down\n";
const saved = {
  plain: toml,
  "with a byte-order mark and CRLF": `\ufeff${toml.replaceAll("\n", "\r\n")}`,
  "as UTF-16": Buffer.from(`\ufeff${toml}`, "utf16le"),
};

const repo = newRepository();
const commit = repo.commit("Start");

for (const [how, text] of Object.entries(saved))
  test(`a rule saved ${how}`, async () => {
    const folder = writeFiles(newFolder(), { "c.toml": text, log });
    const options = ["--config", join(folder, "c.toml")];
    const daemon = await serve([...options, "--repo", repo.path]);
    await daemon.submit(build("b", 1, commit, log));
    const answers = [
      cliJson("parse", ...options, join(folder, "log")),
      cliJson("triage", ...options, "--repo", repo.path, "--commit", commit, join(folder, "log")),
      await (await daemon.post("triage", { log, commit })).json(),
      await daemon.get("builds/b/1"),
    ];
    for (const { failures } of answers)
      assert.deepEqual(
        failures.map(({ kind, summary }) => [kind, summary]),
        [["infra", "a test board failed (café rack)"]],
      );
    await daemon.stop();
  });
