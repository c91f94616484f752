// Times triage, ingest, reads and the page on synthetic inputs, each beside a yardstick that is
// measured in the same run. docs/performance.md explains the rows.

import assert from "node:assert/strict";
import { closeSync, fdatasyncSync, openSync, writeSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { browse } from "../e2e/support/browser.js";
import { startBuildbot } from "../e2e/support/buildbot.js";
import { build, cli, serve, token } from "../e2e/support/culprit.js";
import { newFolder, run, writeFiles } from "../e2e/support/process.js";
import { litLog, syntheticHistory } from "./synthetic.js";

/** The median time of `work` in milliseconds. */
async function time(work, runs = 5) {
  const times = [];
  for (let n = 0; n < runs; n++) {
    const start = performance.now();
    await work(n);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[runs >> 1];
}

function report(what, ms, yardstick, theirs) {
  const beside = yardstick
    ? `  ${(ms / theirs).toFixed(2)} x ${yardstick} (${theirs.toFixed(2)} ms)`
    : "";
  console.log(`${what.padEnd(48)}${ms.toFixed(2).padStart(9)} ms${beside}`);
}

// fetch() alone would cost more than most of these requests.
const agent = new Agent({ keepAlive: true });
const call = (url, body) =>
  new Promise((resolve, reject) => {
    const options = {
      agent,
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, accept: "application/json" },
    };
    request(url, options, (reply) =>
      reply.statusCode < 300 ? resolve(text(reply)) : reject(new Error(url)),
    )
      .on("error", reject)
      .end(body);
  });

const { path, commits } = syntheticHistory(1100);
const daemon = await serve(["--repo", path]);
await daemon.settle();
const api = (route, body) => call(`${daemon.url}/api/v1/${route}`, body);
async function triaged(bodies) {
  for (const body of bodies) await api("builds", body);
  while (JSON.parse(await api("status")).pending > 0)
    await new Promise((wake) => setTimeout(wake, 1));
}

async function oneShot(size) {
  const [good, bad] = [commits[0], commits[size]];
  const log = litLog(`laneKey${size - 5}`, 1, 10);
  const check = (json) =>
    assert.equal(JSON.parse(json).verdict.suspects[0].commit, commits[size - 5]);
  const git = await time(() =>
    run("git", ["-C", path, "log", "-p", `${good}..${bad}`], { maxBuffer: 1 << 30 }),
  );
  const args = ["triage", "--json", "--repo", path, "--good", good, "--bad", bad, "-"];
  report(
    `triage ${size} commits, CLI`,
    await time(() => check(cli(args, { input: log }).stdout)),
    "git log -p",
    git,
  );
  const body = JSON.stringify({ log, good, bad });
  report(
    `triage ${size} commits, REST`,
    await time(async () => check(await api("triage", body))),
    "git log -p",
    git,
  );
}

/** 20 builders build every fifth commit. Each 100 commits, one breaks a test for the next 10. */
async function ingest() {
  const bodies = [];
  for (let at = 0; at < 1000; at += 5)
    for (let builder = 0; builder < 20; builder++) {
      const broken = at % 100 >= 50 && at % 100 < 60;
      const log = broken ? litLog(`laneKey${at - (at % 100) + 48}`, 1, 10) : undefined;
      bodies.push(JSON.stringify(build(`builder-${builder}`, at, commits[at], log)));
    }
  const file = openSync(join(newFolder(), "journal"), "a");
  const sync = await time(() => fdatasyncSync(file, writeSync(file, bodies[0])), 501);
  closeSync(file);
  const each = (await time(() => triaged(bodies), 1)) / bodies.length;
  report(`ingest and triage, per build of ${bodies.length}`, each, "one synced write", sync);
  assert.equal((await daemon.get("comments")).items.length, 10);
}

async function verdict(what, at, failing, passing) {
  const log = litLog(`laneKey${at + 3}`, failing, passing);
  const file = join(writeFiles(newFolder(), { log }), "log");
  await triaged([JSON.stringify(build(what, 1000, commits[at]))]);
  const body = JSON.stringify(build(what, 1001, commits[at + 10], log));
  const zstd = await time(() => run("zstd", ["-1", "-f", "--single-thread", file]));
  report(`POST to verdict, ${what}`, await time(() => triaged([body]), 1), "zstd -1", zstd);
  assert.equal((await daemon.get("comments")).items[0].commit, commits[at + 3]);
}

async function reads() {
  const buildbot = await startBuildbot({ repository: path, scripts: path, gate: "" });
  for (let n = 0; n < 50; n++) await buildbot.build("quick");
  const theirs = await time(
    () => call(`${buildbot.url}/api/v2/builders/quick/builds?order=-number&limit=50&property=*`),
    101,
  );
  await buildbot.stop();
  report(
    "GET a builder with its last 50 builds",
    await time(() => api("builders/builder-0"), 101),
    "Buildbot",
    theirs,
  );
  const routes = [
    "status",
    "incidents",
    "incidents/1",
    "incidents/12",
    "builds/builder-0/50",
    "pulls/49",
    "comments",
  ];
  for (const route of routes) report(`GET ${route}`, await time(() => api(route), 101));
}

await oneShot(20);
await oneShot(1000);
await ingest();
await verdict("a 10 MB log", 1010, 1, 160_000);
await verdict("5,000 failing tests", 1040, 5000, 0);
await reads();
await browse(daemon.url, async (page) => {
  for (const [route, ready] of [
    ["/", ".incident"],
    ["/incidents/12", ".verdict"],
  ]) {
    const load = () =>
      page.goto(daemon.url + route).then(() => page.locator(ready).first().waitFor());
    report(`page ${route}, until drawn`, await time(load));
  }
});
await daemon.stop();
agent.destroy();
