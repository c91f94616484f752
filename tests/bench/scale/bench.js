// Times the daemon on a simulated lab of LLVM's size, new and after months of history.
// docs/performance.md explains the rows.

import assert from "node:assert/strict";
import {
  closeSync,
  copyFileSync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { program, serve } from "../../e2e/support/culprit.js";
import { newFolder, run } from "../../e2e/support/process.js";
import { call, compare, report, settled, time } from "../measure.js";
import { copyDays } from "./bulk.js";
import { breaks, buildsOfDay } from "./day.js";
import { extremes } from "./extremes.js";
import { makeHistory } from "./history.js";
import { timePages } from "./pages.js";
import { besideBuildbot } from "./peer.js";
import { timeReads } from "./reads.js";

const { values: options } = parseArgs({
  options: { days: { type: "string" }, commits: { type: "string" }, keep: { type: "string" } },
});
const sizes = (options.days ?? "30,300").split(",").map(Number);
const folder = options.keep ?? newFolder();
const data = join(folder, "data");
const [database, first] = [join(data, "culprit.db"), join(folder, "first.db")];
rmSync(data, { recursive: true, force: true });
mkdirSync(data, { recursive: true });
const past = Number(options.commits ?? 500_000);
const history = await makeHistory(join(folder, "lab.git"), past, sizes.at(-1) + 4);

let daemon;
async function start(what) {
  const ms = await time(async () => {
    daemon = await serve(["--repo", history.path], { data });
    await settled(daemon);
  }, 1);
  if (what) report(what, ms);
}

async function stop(what) {
  const peak = readFileSync(`/proc/${daemon.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
  if (what) report(`peak memory, ${what}`, (peak * 1024) / 1e6, "MB");
  assert.equal(await daemon.stop(), 0);
}

/** Posts a day's builds from four clients, as its commits land. Returns builds per second. */
async function play(day, perSecond = Number.POSITIVE_INFINITY) {
  const commits = history.ofDay(day);
  const batches = buildsOfDay(day, commits);
  const began = performance.now();
  let posted = 0;
  for (const [at, batch] of batches.entries()) {
    history.show(commits[at]);
    const client = async () => {
      for (let build = batch.shift(); build; build = batch.shift()) {
        const early = began + (posted++ * 1000) / perSecond - performance.now();
        if (early > 0) await sleep(early);
        await call(`${daemon.url}/api/v1/builds`, build);
      }
    };
    await Promise.all(Array.from({ length: 4 }, client));
    await settled(daemon); // Or a break would be judged with its revert already on the branch.
  }
  const rate = (posted * 1000) / (performance.now() - began);
  const { items } = await daemon.get(`comments?limit=${breaks.length}`);
  assert.deepEqual(
    items.map((comment) => comment.commit).sort(),
    breaks.map(({ at }) => commits[at]).sort(),
  );
  return rate;
}

async function timeIngest(day) {
  const file = openSync(join(folder, "journal"), "w");
  const sync = await time(() => fdatasyncSync(file, writeSync(file, " ".repeat(500))), 501);
  closeSync(file);
  const rate = await play(day);
  report("ingest and triage", rate, "/s", `${(1000 / rate / sync).toFixed(1)} x one synced write`);
}

console.log(`\nA new lab, with ${past} commits`);
history.show(history.ofDay(0)[0]);
await start("first start, until the commits are indexed");
await timeIngest(0);
await stop("indexing included");
copyFileSync(database, first);

let days = 1;
for (const size of sizes) {
  history.show(history.ofDay(size)[0]);
  await start();
  await stop();
  copyDays(database, first, days, size);
  console.log(`\nAfter ${size} days: ${(statSync(database).size / 1e9).toFixed(2)} GB`);
  await start("start, until nothing is pending");
  await timeIngest(size);
  await timeReads(daemon, history, () => play(size + 1, 200));
  await timePages(daemon);
  await stop("ingest and reads");
  days = size + 2;
}

console.log("\nThe large cases");
history.show(history.ofDay(days).at(-1));
await start();
const large = extremes(daemon, history, days);
await besideBuildbot(daemon, history.path);
await large.longLog();
await large.longRed();
await large.everythingFails(200, 23);
await large.everythingFails(20_000, 30);
await stop("the large cases");

const backup = join(folder, "backup.db");
const copying = await time(() => copyFileSync(database, backup), 1);
rmSync(backup);
const backing = await time(() => run(program, ["backup", "--data", data, backup]), 1);
rmSync(backup);
compare("culprit backup", backing, "copying the file", copying);
