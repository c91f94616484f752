// `culprit reindex`, with operator rules standing in for a new parser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { litLog } from "../bench/synthetic.js";
import { BotLab, breakage, brokenBy } from "./support/bot_lab.js";
import { build, program, serve } from "./support/culprit.js";
import { numberedRepository } from "./support/history.js";
import { command, configFile, decide, metrics } from "./support/operator.js";
import { newFolder, run, start, until } from "./support/process.js";

const rule = (name, pattern, kind) =>
  `[[rules]]\nname = "${name}"\npattern = '${pattern}'\nkind = "${kind}"\n`;
const boardDown = "flashing\nboard 7 is down\n";
const boardRule = (kind, name = "board") => rule(name, "board \\d+ is down", kind);

async function reindex(data, config, ...more) {
  const options = ["--data", data, "--config", configFile(config), ...more];
  const { status, output } = await command(["reindex", ...options]);
  assert.equal(status, 0, output);
  return output;
}
const incidentsOf = async (daemon) => (await daemon.get("incidents")).items.reverse();

test("with nothing new it changes nothing, and it never runs beside the daemon", async () => {
  const lab = await BotLab.create();
  await lab.start();
  await lab.breakWith(1, "lane");
  await lab.run("other", lab.good, boardDown);
  const crowd = Array.from(
    { length: 600 },
    (_, i) =>
      `FAIL: LLVM :: t${i}.ll (${i + 1} of 600)\n${"*".repeat(20)} TEST 'LLVM :: t${i}.ll' FAILED ${"*".repeat(20)}\nExit Code: 1\n\noutput ${i}\n${"*".repeat(20)}\n`,
  );
  await lab.run("crowded", lab.good, crowd.join(""));
  await lab.delivered();
  const refused = await command(["reindex", "--data", lab.data]);
  assert.match(refused.output, /is using .*stop it first/);
  assert.match((await command(["reindex", "--data", newFolder()])).output, /no database in/);
  await lab.stop();
  const dump = () =>
    run("sqlite3", [join(lab.data, "culprit.db"), ".dump"]).replace(/^.*reindex.*\n/gm, "");
  const before = dump();
  assert.match(
    await reindex(lab.data, "", "--repo", lab.repo.path),
    /3 builds again, and 0 changed/,
  );
  assert.ok(dump() === before);
});

test("a renamed failure keeps its incident's id, its decisions and its bisection", async () => {
  const { path, commits } = numberedRepository(6, (n) => ({
    [`llvm/lib/f${n}.cpp`]: "int f();\n",
  }));
  const probe = ["sh", "-c", "[ $(cat n) -lt 3 ] || { echo board 7 is down; exit 1; }"];
  const runner = `poll_seconds = 0.1\n[bisect]\nautomatic = false\n[bisect.runners.here]
    for = ["*"]\ndeterministic = true\ncommand = ${JSON.stringify(probe)}\n`;
  const rules = (suffix) =>
    runner +
    ["board", "fan", "fuse"]
      .map((part) => rule(part + suffix, `${part} \\d+ is down`, "test"))
      .join("");
  const data = newFolder();
  const launch = (config) => serve(["--config", configFile(config), "--repo", path], { data });
  let daemon = await launch(rules(""));
  const parts = ["board", "fan", "fuse"];
  for (const [i, part] of parts.entries()) {
    await daemon.submit(build(part, 1, commits[0]));
    await daemon.submit(build(part, 2, commits[6 - i], `${part} 7 is down\n`));
  }
  assert.equal((await daemon.post("incidents/1/bisection", {})).ok, true);
  await until(
    "the bisection",
    async () => (await daemon.get("incidents/1")).bisection.state !== "running",
  );
  await decide(daemon, 2, { action: "flake" });
  await decide(daemon, 2, {
    action: "mute",
    until: new Date(Date.now() + 3 * 864e5).toISOString().slice(0, 10),
  });
  await decide(daemon, 3, { action: "confirm", commit: commits[1] });
  const snapshot = async () => {
    const all = [];
    for (const { id } of await incidentsOf(daemon)) {
      const { verdict, decisions, bisection, muted_until, state, failure } = await daemon.get(
        `incidents/${id}`,
      );
      const blamed = verdict.cause === "regression" && verdict.suspects[0].commit;
      all.push([
        { id, state, cause: verdict.cause, blamed, decisions, bisection, muted_until },
        failure.signature,
      ]);
    }
    return all;
  };
  const before = await snapshot();
  assert.deepEqual(
    before.map(([{ cause, blamed }]) => blamed || cause),
    [commits[3], "flaky", commits[1]],
  );
  await daemon.stop();

  await reindex(data, rules("-gone"), "--repo", path);
  daemon = await launch(rules("-gone"));
  await daemon.settle();
  const after = await snapshot();
  assert.deepEqual(
    after.map(([kept]) => kept),
    before.map(([kept]) => kept),
  );
  for (const i of parts.keys()) assert.notEqual(after[i][1], before[i][1]);
  await daemon.submit(build("fan", 3, commits[6], "fan 7 is down\n"));
  assert.equal((await daemon.get("builds/fan/3")).incidents[0].id, 2);
  const { timeline } = await daemon.get("incidents/2");
  assert.equal(timeline.filter(({ kind }) => kind === "opened").length, 1);
  await daemon.stop();
});

test("it posts no new comment, and takes back one that has become wrong", async () => {
  const lab = await BotLab.create();
  const masking = rule("mask", "linkBudget", "infra");
  await lab.start({ more: masking });
  const kept = await lab.breakWith(1, "lane");
  const wrong = await lab.breakWith(2, "board");
  const missed = lab.land(3, breakage("link"));
  await lab.show("link", missed, brokenBy("link"));
  await lab.delivered();
  assert.deepEqual(
    lab.github.own.map(({ thread }) => thread),
    [1, 2],
  );
  await lab.daemon.stop();

  const more = rule("rack", "boardBudget", "infra");
  const config = `public_url = "https://culprit.invalid"\n${more}[comments]\npost = true
    [github]\nrepo = "o/r"\napi_url = "${lab.github.url}"`;
  const calls = lab.github.calls.length;
  const { edits } = lab.github.own[0];
  assert.match(await reindex(lab.data, config, "--repo", lab.repo.path), /and 2 changed/);
  assert.equal(lab.github.calls.length, calls);
  await lab.start({ more });
  await lab.run("link", missed, brokenBy("link"));
  await lab.delivered();
  assert.deepEqual(
    (await lab.comments()).map(({ commit, state, delivery, incident }) => [
      commit,
      state,
      delivery,
      incident,
    ]),
    [
      [kept, "blaming", "posted", 1],
      [wrong, "retracted", "posted", 2],
      [missed, "blaming", "recorded", 3],
    ],
  );
  assert.deepEqual(
    lab.github.own.map(({ thread }) => thread),
    [1, 2, 2],
  );
  assert.equal(lab.github.own[0].edits, edits);
  await lab.stop();
});

test("a break with an expired log stays whole", async () => {
  const data = newFolder();
  const limit = "poll_seconds = 0.1\n[retention]\nlog_days = 0.00001\n";
  let daemon = await serve(["--config", configFile(limit + boardRule("test"))], { data });
  await daemon.submit(build("b", 1, "", boardDown));
  await daemon.submit(build("b", 3, ""));
  await until("the expiry", async () => (await metrics(daemon)).expired_logs_total === 1);
  await daemon.stop();
  daemon = await serve(["--config", configFile(boardRule("test"))], { data });
  await daemon.submit(build("b", 2, "", boardDown));
  const before = await daemon.get("incidents/1");
  assert.equal(before.builds.length, 2);
  await daemon.stop();

  assert.match(await reindex(data, boardRule("test", "new")), /0 changed\nleft 1 build as before/);
  daemon = await serve([], { data });
  assert.deepEqual(await daemon.get("incidents/1"), before);
  await daemon.stop();
});

test("one that is killed keeps the daemon out, and goes on where it was", async () => {
  const data = newFolder();
  const count = 150;
  let daemon = await serve([], { data });
  const log = "a.cpp:1:1: warning: unused\n".repeat(20_000) + boardDown;
  for (let number = 1; number <= count; number++)
    await daemon.post("builds", build("b", number, "", log));
  await daemon.settle();
  await decide(daemon, 1, { action: "flake" });
  await daemon.stop();

  // It runs in short bursts, so that it is caught in the middle however fast the machine is.
  const config = boardRule("infra");
  const first = start(program, ["reindex", "--data", data, "--config", configFile(config)]);
  const query = "SELECT value FROM settings WHERE name LIKE 'reindexed through%'";
  await until("some progress", async () => {
    process.kill(first.pid, "SIGCONT");
    await new Promise((resolve) => setTimeout(resolve, 5));
    process.kill(first.pid, "SIGSTOP");
    return run("sqlite3", [join(data, "culprit.db"), query]) >= 20;
  });
  await first.stop("SIGKILL");
  assert.match(first.output, /parsed 0 of 150 builds/);
  await assert.rejects(serve([], { data }), /reindex .* is unfinished/);

  const left = Number((await reindex(data, config)).match(/of (\d+) builds that were left/)[1]);
  assert.ok(left <= count - 20);
  daemon = await serve([], { data });
  assert.deepEqual(
    (await incidentsOf(daemon)).map(({ id }) => id),
    [1],
  );
  assert.equal((await daemon.get("incidents/1")).decisions.length, 1);
  for (let number = 1; number <= count; number++)
    assert.deepEqual(
      (await daemon.get(`builds/b/${number}`)).failures.map(({ kind }) => kind),
      ["infra"],
    );
  await daemon.stop();
});

test("a renamed crowd keeps its incident and a person's word on it", async () => {
  const { path, commits } = numberedRepository(1, (n) => ({ [`llvm/lib/f${n}.cpp`]: "\n" }));
  const log = ["A", "B"]
    .map((folder) => litLog("lane", 200, 0, folder))
    .join("")
    .replaceAll("Exit Code: 1\n", `Exit Code: 1\n\n${boardDown}`);
  const data = newFolder();
  let daemon = await serve(["--repo", path], { data });
  await daemon.submit(build("b", 1, commits[0]));
  await daemon.submit(build("b", 2, commits[1], log));
  await decide(daemon, 1, { action: "flake" });
  await daemon.stop();
  assert.match(await reindex(data, boardRule("crash"), "--repo", path), /and 1 changed/);
  daemon = await serve(["--repo", path], { data });
  const { failures } = await daemon.get("builds/b/2");
  assert.deepEqual(
    [...new Set(failures.map(({ kind, verdict }) => `${kind} ${verdict.cause}`))],
    ["crash flaky"],
  );
  assert.ok((await daemon.get("incidents/1")).finding_count >= 200);
  await daemon.stop();
});
