// Each mistake at the command line gets one clear message.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, cliJson, serve } from "./support/culprit.js";
import { freePort, newFolder, until, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = newRepository();
const [first, second] = [repo.commit("One"), repo.commit("Two")];
const folder = writeFiles(newFolder(), {
  log: "FAIL: A :: a.ll (1 of 1)\n",
  "c.toml": "\nrepos = 1",
});
const shallow = join(folder, "shallow");
repo.git("clone", "-q", "--depth=1", `file://${repo.path}`, shallow);

function assertRefused(args, message, status = 1) {
  const result = cli(args, { cwd: folder });
  assert.match(result.stderr, /^error: [^\n]*\n$/);
  assert.match(result.stderr, message);
  assert.deepEqual([result.status, result.stdout], [status, ""]);
  assert.ok(!existsSync(join(folder, "culprit-data")), "a refused start makes no data folder");
}

const triage = (...args) => ["triage", "--repo", repo.path, ...args];
const listen = ["--listen", "127.0.0.1:0"];
const mistakes = {
  "a missing file": [["parse", "gone.log"], /gone\.log.*No such file/],
  "a missing file to triage": [triage("--commit", second, "gone.log"), /gone\.log.*No such file/],
  "a folder for a file": [["parse", "shallow"], /shallow/],
  "a bad revision": [triage("--commit", "nonesuch", "log"), /'nonesuch' names no commit/],
  "a backward range": [triage("--good", second, "--bad", first, "log"), /must be the older one/],
  "an empty range": [triage("--good", first, "--bad", first, "log"), /same commit/],
  "outside a checkout": [["triage", "--commit", "HEAD", "log"], /inside a checkout.*--repo/, 2],
  "no range": [triage("log"), /--commit, or --good and --bad/, 2],
  "no repository": [["triage", "--repo", ".", "--commit", "HEAD", "log"], /not a git repository/],
  "no repository to serve": [["serve", ...listen, "--repo", "."], /not a git repository/],
  "a missing repository": [["serve", ...listen, "--repo", "gone"], /'gone'.*no such folder/],
  "a file for the data folder": [["serve", ...listen, "--data", "log"], /data folder 'log'/],
  "an address without a port": [["serve", "--listen", "localhost"], /HOST:PORT/],
  "a Buildbot without a scheme": [["serve", ...listen, "--buildbot", "localhost:1"], /http:\/\//],
  "a missing config": [["serve", "--config", "gone.toml"], /gone\.toml.*No such file/],
  "an unknown key": [["serve", "--config", "c.toml"], /c\.toml:2: unknown key 'repos'/],
  "a misspelt command": [["prase", "log"], /name a command: parse/, 2],
  "a URL for an address": [["serve", "--listen", "http://127.0.0.1:1"], /HOST:PORT/],
  "no command": [[], /name a command/, 2],
};
for (const [name, mistake] of Object.entries(mistakes)) test(name, () => assertRefused(...mistake));

test("a revision beyond a shallow clone is no mistake, and gives no guess", () => {
  for (const range of [
    ["--good", first, "--bad", "HEAD"],
    ["--commit", first],
  ]) {
    const { verdict } = cliJson("triage", "--repo", shallow, ...range, join(folder, "log"));
    assert.equal(verdict.cause, "unknown");
    assert.match(verdict.reason, /shallow|clone/);
  }
});

test("a busy port, and a data folder in use", async () => {
  const data = newFolder();
  const daemon = await serve([], { data });
  for (const command of ["serve", "demo"])
    assertRefused([command, "--listen", new URL(daemon.url).host], /already in use.*--listen/);
  assertRefused(["serve", ...listen, "--data", data], /another culprit is using it/);
  assert.equal(await daemon.stop(), 0);
});

test("a Buildbot that is down from the start, whose password stays out of sight", async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const daemon = await serve(["--buildbot", `http://user:hunter2@${address}/`]);
  await until("the error", () => daemon.output.includes('"level":"error"'));
  const { buildbot } = await daemon.get("status");
  assert.deepEqual([buildbot.url, buildbot.backfilling], [`http://${address}`, true]);
  assert.match(buildbot.error, /connect/);
  assert.equal(await daemon.stop(), 0);
  assert.match(daemon.output, /cannot read the Buildbot at http:\/\/127.*will keep trying/);
  assert.doesNotMatch(daemon.output, /hunter2/);
});
