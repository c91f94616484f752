// The daemon's bisections: on a real Buildbot with two workers, and with a command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { startBuildbot, startRelay } from "./support/buildbot.js";
import { build, cli, program, serve, token } from "./support/culprit.js";
import { numberedRepository } from "./support/history.js";
import { newFolder, until, writeFiles } from "./support/process.js";

const configFile = (text) => join(writeFiles(newFolder(), { "c.toml": text }), "c.toml");
const stop = (daemon, id) =>
  daemon.request(`incidents/${id}/bisection`, {
    method: "DELETE",
    headers: { authorization: `Bearer ${token}` },
  });
const bisectionOnce = (daemon, what, holds) =>
  until(what, async () => {
    const { bisection } = await daemon.get("incidents/1");
    return holds(bisection) && bisection;
  });
const isIdle = ({ probes }) =>
  probes.every(({ state }) => ["done", "cancelled", "lost"].includes(state));

/** Each commit adds a source file, and the test notices the fifth without a word about it. */
const toyHistory = () =>
  numberedRepository(8, (number) => ({
    [`llvm/lib/IR/Pass${number}.cpp`]: `int run() { return ${number === 5 ? 1 : 0}; }\n`,
    "llvm/test/lit.cfg.py":
      "import lit.formats\nconfig.name = 'LLVM'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n",
    "llvm/test/verify.sh": '! grep -rq "return 1" "$(dirname "$0")/../lib"\n',
    "llvm/test/verify.test": "# RUN: sh %S/verify.sh\n",
  }));

describe("a real Buildbot with two workers", () => {
  const { path, commits } = toyHistory();
  const [data, hold] = [newFolder(), join(newFolder(), "hold")];
  const config = configFile(`poll_seconds = 0.2
    [bisect]
    wait_minutes = 0
    [bisect.runners.lab]
    for = ["two-*"]
    builder = "prober"
    scheduler = "force-build-scheduler"
    parallel = 2`);
  let buildbot, relay, daemon;
  const launch = async () => {
    const env = { CULPRIT_TOKEN: token, CULPRIT_BUILDBOT_COOKIE: "TWISTED_SESSION=abc" };
    daemon = await serve(["--config", config, "--repo", path, "--buildbot", relay.url], {
      data,
      env,
    });
  };
  const requests = async () => {
    const [{ builderid }] = (await buildbot.get("builders/prober")).builders;
    return (await buildbot.get(`buildrequests?builderid=${builderid}`)).buildrequests;
  };
  const builds = async () => (await buildbot.get("builders/prober/builds")).builds;

  before(async () => {
    const scripts = numberedRepository(0).path;
    buildbot = await startBuildbot({ repository: path, scripts, gate: "", hold, workers: 2 });
    relay = await startRelay(buildbot.url);
    await buildbot.build("two-checkouts", commits[0]);
    await buildbot.build("two-checkouts", commits[8]);
  });
  after(async () => {
    await daemon?.stop();
    relay?.down();
    await buildbot?.stop();
  });

  it("ends a bisection that it refuses to force, and says why", async () => {
    relay.intercept = ({ method }, reply) => method === "POST" && reply.writeHead(403).end("{}");
    await launch();
    const { note } = await bisectionOnce(
      daemon,
      "the refusal",
      (b) => b.state === "failed" && isIdle(b),
    );
    assert.match(note, /CULPRIT_BUILDBOT_COOKIE/);
    assert.equal(
      relay.requests.find(({ method }) => method === "POST").headers.cookie,
      "TWISTED_SESSION=abc",
    );
    relay.intercept = null;
  });

  it("finishes a probe whose reply was lost in a crash, which is then not asked for again", async () => {
    relay.swallows = ({ method }) => method === "POST";
    assert.equal((await daemon.post("incidents/1/bisection", {})).status, 201);
    const early = await until("the poller to see it", () => daemon.get("builds/prober/1"));
    assert.equal(early.placement, "probe");
    await daemon.stop("SIGKILL");
    relay.swallows = null;
    writeFileSync(hold, "");
    await launch();
    const { probes } = await bisectionOnce(daemon, "its result", (b) => b.probes[0].result);
    assert.deepEqual(
      [probes[0].commit, probes[0].number, probes[0].result],
      [commits[8], 1, "bad"],
    );
  });

  it("runs two probes at once, and stops them when a person says so", async () => {
    await bisectionOnce(
      daemon,
      "two running probes",
      (b) => b.probes.filter(({ state }) => state === "running").length === 2,
    );
    assert.equal((await requests()).length, 3);
    assert.equal(new Set((await builds()).slice(1).map(({ workerid }) => workerid)).size, 2);
    assert.equal((await (await stop(daemon, 1)).json()).state, "stopped");
    await bisectionOnce(daemon, "the cancellations", isIdle);
    assert.deepEqual(
      (await builds()).map(({ results }) => results),
      [2, 6, 6],
    );
    rmSync(hold);
  });

  it("goes on to find a break that leaves no trace in the log", async () => {
    assert.equal((await daemon.get("incidents/1")).verdict.cause, "unknown");
    assert.equal((await daemon.post("incidents/1/bisection", {})).status, 201);
    const bisection = await bisectionOnce(
      daemon,
      "the answer",
      (b) => b.state !== "running" && isIdle(b),
    );
    assert.equal(bisection.state, "settled", bisection.note);
    await daemon.settle();
    const { items } = await daemon.get("incidents");
    assert.deepEqual(
      items.map(({ verdict }) => [verdict.cause, verdict.suspects[0].commit]),
      [["regression", commits[5]]],
    );
    assert.deepEqual(
      (await daemon.get("comments")).items.map(({ commit }) => commit),
      [commits[5]],
    );
    assert.deepEqual(
      (await daemon.get("builders")).items.map(({ name }) => name),
      ["two-checkouts"],
    );
    assert.equal(bisection.budget.left, 50 - (await builds()).length);
    assert.equal(
      (await buildbot.get("buildrequests")).buildrequests.length,
      2 + (await requests()).length,
    );
  });
});

describe("a daemon without a Buildbot", () => {
  const { path, commits } = toyHistory();
  const name = "LLVM :: $(touch injected).test";
  const failed = `FAIL: ${name} (1 of 1)\n`;
  async function undecided(options, log = failed, data = newFolder()) {
    const daemon = await serve(["--repo", path, ...options], { data });
    await daemon.submit(build("b", 1, commits[0]));
    await daemon.submit(build("b", 2, commits[8], log));
    return daemon;
  }

  it("shows a command to paste when it has no runner, and that command works", async () => {
    const log = `FAIL: LLVM :: verify.test (1 of 1)\n`;
    const daemon = await undecided([], log);
    const { bisection } = await daemon.get("incidents/1");
    assert.deepEqual(
      [bisection.state, bisection.can_start, bisection.budget],
      ["none", false, null],
    );
    assert.equal((await daemon.post("incidents/1/bisection", {})).status, 409);
    await daemon.stop();

    // The builder's options are not known, so the person says what to run.
    const command = bisection.command.replace(/ COMMAND$/, " sh llvm/test/verify.sh");
    const env = { XDG_CACHE_HOME: newFolder(), PATH: `${dirname(program)}:${process.env.PATH}` };
    const { stdout, stderr } = spawnSync("sh", ["-c", command], {
      cwd: path,
      env,
      encoding: "utf8",
    });
    assert.match(stdout, new RegExp(`^${commits[5]} is the first bad commit`), command + stderr);
  });

  it("runs the config's command, survives a restart, and takes no command from a request", async () => {
    const [data, gate, seen] = [newFolder(), join(newFolder(), "gate"), join(newFolder(), "seen")];
    const script = `echo "$CULPRIT_TOKEN$CULPRIT_TEST" >${seen}; until [ -e ${gate} ]; do sleep 0.05; done; sh llvm/test/verify.sh || { echo "FAIL: $CULPRIT_TEST (1 of 1)"; exit 1; }`;
    const options = [
      "--config",
      configFile(`poll_seconds = 0.1
      [bisect.runners.here]
      for = ["b"]
      parallel = 2
      deterministic = true
      command = ["sh", "-c", ${JSON.stringify(script)}]`),
    ];
    let daemon = await undecided(options, failed, data);
    assert.equal((await daemon.post("incidents/1/bisection", {}, {})).status, 401);
    assert.equal((await daemon.request("incidents/1/bisection", { method: "DELETE" })).status, 401);
    assert.equal((await daemon.post("incidents/1/bisection", { command: ["true"] })).status, 400);
    assert.equal((await daemon.post("incidents/9/bisection", {})).status, 404);
    assert.equal((await stop(daemon, 1)).status, 409);
    assert.equal((await daemon.post("incidents/1/bisection", {})).status, 201);
    assert.equal((await daemon.post("incidents/1/bisection", {})).status, 200);
    await until("a probe", () => readFileSync(seen, "utf8") === `${name}\n`);
    await daemon.stop();

    writeFileSync(gate, "");
    daemon = await serve(["--repo", path, ...options], { data });
    const { probes, state, note } = await bisectionOnce(
      daemon,
      "the answer",
      (b) => b.state !== "running",
    );
    assert.equal(state, "settled", note);
    await daemon.settle();
    assert.deepEqual(
      (await daemon.get("comments")).items.map(({ commit }) => commit),
      [commits[5]],
    );
    const first = await daemon.get(`builds/${probes[0].builder}/${probes[0].number}`);
    assert.equal(first.failures[0].test, name);
    assert.ok(!existsSync(join(data, "worktrees/here-1/injected")));
    await daemon.stop();
  });

  it("refuses to start with a runner that it cannot use", () => {
    const config = configFile('[bisect.runners.r]\nfor = ["*"]\nbuilder = "p"\nscheduler = "s"');
    const { status, stderr } = cli([
      "serve",
      "--config",
      config,
      "--repo",
      path,
      "--data",
      newFolder(),
    ]);
    assert.equal(status, 1);
    assert.match(stderr, /the runner 'r' needs --buildbot/);
  });
});
