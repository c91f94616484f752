// Logs expire, and nothing else changes.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { breakage, brokenBy } from "./support/bot_lab.js";
import { audit, browse } from "./support/browser.js";
import { startBuildbot, startRelay } from "./support/buildbot.js";
import { build, serve } from "./support/culprit.js";
import { configFile, decide, metrics } from "./support/operator.js";
import { newFolder, run, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const keeping = (limit) => ["--config", configFile(`poll_seconds = 0.1\n[retention]\n${limit}`)];
const nothing = keeping("log_gigabytes = 0.000001");
const expiry = (daemon, count) =>
  until(`${count} logs to expire`, async () => (await metrics(daemon)).expired_logs_total >= count);
const hasExpired = async (daemon, path) =>
  (await daemon.get(`builds/${path}`)).steps.at(-1).log_expired;
/** About 100 kB once it is compressed. */
const noise = () => `${randomBytes(100_000).toString("base64").replace(/.{76}/g, "$&\n")}\n`;
const green = (builder, number, revision, log, name = "test") => ({
  ...build(builder, number, revision),
  steps: [{ name, result: "success", log }],
});

/** Has the incident judged afresh, which a decision and its withdrawal do. */
async function judgeAgain(daemon, id) {
  await decide(daemon, id, { action: "flake" });
  await decide(daemon, id, { action: "clear" });
  const { state, verdict, passing_builders: passing } = await daemon.get(`incidents/${id}`);
  return { state, verdict, passing };
}

test("an old log expires unless its incident is open, and the API and the page say so", async () => {
  const repo = newRepository();
  const good = repo.commit("Start");
  const bad = repo.commit("Break (#1)", breakage("lane"));
  const fix = repo.commit("Mend (#2)", { "llvm/lib/IR/lane.cpp": "\n" });
  const data = newFolder();
  let daemon = await serve(["--repo", repo.path], { data });
  await daemon.submit(build("b", 1, good));
  await daemon.submit(build("b", 2, bad, brokenBy("lane")));
  await decide(daemon, 1, { action: "confirm", commit: bad });
  await daemon.submit(green("c", 1, bad, "fine\n"));
  assert.equal((await metrics(daemon)).expired_logs_total, 0);
  await daemon.stop();

  daemon = await serve([...keeping("log_days = 0.00001"), "--repo", repo.path], { data });
  await expiry(daemon, 1);
  assert.deepEqual(
    [await hasExpired(daemon, "b/2"), await hasExpired(daemon, "c/1")],
    [false, true],
  );
  await daemon.submit(build("b", 3, fix));
  await expiry(daemon, 2);
  for (const part of ["", "/lines", "/matches?q=e"]) {
    const reply = await daemon.request(`builds/b/2/steps/test/log${part}`);
    assert.equal(reply.status, 410);
    assert.match((await reply.json()).detail, /has expired/);
  }
  const { state, decisions, comment, failures } = await daemon.get("incidents/1");
  assert.deepEqual(
    [state, decisions.length, comment.state, failures.length],
    ["fixed", 1, "resolved", 1],
  );
  await browse(`${daemon.url}/builds/b/2`, async (page) => {
    await page.getByText(/\d+ B, expired/).waitFor();
    await page.goto(`${daemon.url}/builds/b/2/log`);
    await page.getByText("This log has expired").waitFor();
    await audit(page);
  });
  await daemon.stop();
});

test("for size the oldest go first, those of open incidents last, and their room is reused", async () => {
  const data = newFolder();
  const daemon = await serve(keeping("log_gigabytes = 0.00035"), { data });
  await daemon.submit(build("red", 1, "", noise() + brokenBy("lane")));
  for (let number = 1; number <= 4; number++) await daemon.submit(green("b", number, "", noise()));
  await expiry(daemon, 2);
  const expired = (...paths) => Promise.all(paths.map((path) => hasExpired(daemon, path)));
  assert.deepEqual(await expired("red/1", "b/1", "b/2", "b/3"), [false, true, true, false]);

  for (const number of [2, 3, 4])
    await daemon.submit(build("red", number, "", noise() + brokenBy("lane")));
  await expiry(daemon, 5);
  assert.deepEqual(await expired("b/4", "red/1", "red/2"), [true, true, false]);

  const before = await metrics(daemon);
  for (let number = 5; number < 13; number++) {
    await daemon.submit(green("b", number, "", noise()));
    await expiry(daemon, number + 1);
  }
  const after = await metrics(daemon);
  assert.ok(after.database_bytes < before.database_bytes + 300_000);
  const frames = () =>
    run("sqlite3", [join(data, "culprit.db"), "SELECT sum(length(data)) FROM log_frames"]);
  await until("the frames to go", () => Number(frames()) === after.log_bytes);
  await daemon.stop();
});

test("the size limit holds while triage waits for the repository", async () => {
  const repo = newRepository();
  const commit = repo.commit("Start");
  const daemon = await serve([...keeping("log_gigabytes = 0.00015"), "--repo", repo.path]);
  await daemon.submit(green("b", 1, commit, noise()));
  repo.git("update-ref", "-d", "refs/heads/main");
  await until("triage to wait", async () => (await daemon.get("status")).error);
  await daemon.post("builds", green("b", 2, commit, noise()));
  await expiry(daemon, 1);
  assert.ok((await daemon.get("status")).pending > 0);
  await daemon.stop();
});

test("a verdict that rests on a green log or on CMake's options stays as it was", async () => {
  const repo = newRepository();
  const commits = [1, 2, 3, 4].map((n) =>
    repo.commit(`Change (#${n})`, { [`llvm/lib/f${n}.cpp`]: "int f();\n", "llvm/test/a.ll": "\n" }),
  );
  const lit = (result) =>
    `-- Testing: 2 tests, 1 workers --\n${result}: LLVM :: a.ll (1 of 2)\nPASS: LLVM :: b.ll (2 of 2)\nTesting Time: 1.00s\n${noise()}`;
  const configured = (one, option) => {
    const log = `+ cmake -G Ninja ../llvm ${option}\n${noise()}`;
    return { ...one, steps: [{ name: "cmake-configure", result: "success", log }, ...one.steps] };
  };
  const data = newFolder();
  let daemon = await serve(["--repo", repo.path], { data });
  for (const one of [
    configured(green("b", 1, commits[0], lit("PASS")), "-DLLVM_ENABLE_ASSERTIONS=OFF"),
    configured(build("b", 2, commits[1], lit("FAIL")), "-DLLVM_ENABLE_ASSERTIONS=ON"),
    green("runs", 1, commits[1], lit("PASS")),
    green("skips", 1, commits[1], lit("UNSUPPORTED")),
    green("b", 3, commits[3], lit("UNSUPPORTED")),
  ])
    await daemon.submit(one);
  const before = await judgeAgain(daemon, 1);
  assert.deepEqual([before.state, before.passing], ["disabled", ["runs"]]);
  assert.match(JSON.stringify(before.verdict), /ASSERTIONS=ON/);
  await daemon.stop();

  daemon = await serve([...nothing, "--repo", repo.path], { data });
  await expiry(daemon, 7);
  await daemon.stop();
  daemon = await serve(["--repo", repo.path], { data }); // Nothing is left in its memory.
  assert.deepEqual(await judgeAgain(daemon, 1), before);
  await daemon.stop();
});

test("a real Buildbot is not asked again for a log that has expired", async () => {
  const repo = newRepository();
  const good = repo.commit("Start (#1)", {
    "llvm/test/lit.cfg.py":
      "import lit.formats\nconfig.name = 'LLVM'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n",
    "llvm/test/frame.test": "# RUN: true\n",
  });
  const bad = repo.commit("Tighten the test (#2)", { "llvm/test/frame.test": "# RUN: false\n" });
  const scripts = newRepository();
  scripts.commit("Add the builders' scripts");
  const buildbot = await startBuildbot({ repository: repo.path, scripts: scripts.path, gate: "" });
  const relay = await startRelay(buildbot.url);
  for (const revision of [good, bad]) await buildbot.build("two-checkouts", revision);
  const options = ["--repo", repo.path, "--buildbot", relay.url];
  const data = newFolder();
  let daemon = await serve([...keeping(""), ...options], { data });
  await until("the comment", async () => (await daemon.get("comments")).items.length);
  const before = await judgeAgain(daemon, 1);
  assert.ok((await daemon.get("builds/two-checkouts/1")).steps.at(-1).log_bytes > 0);
  await daemon.stop();

  relay.requests.length = 0;
  daemon = await serve([...keeping("log_days = 0.00001"), ...options], { data });
  await until("the green log to expire", () => hasExpired(daemon, "two-checkouts/1"));
  assert.deepEqual(await judgeAgain(daemon, 1), before);
  assert.deepEqual(
    relay.requests.map(({ url }) => url).filter((url) => /steps|logs/.test(url)),
    [],
  );
  await daemon.stop();
  relay.down();
  await buildbot.stop();
});
