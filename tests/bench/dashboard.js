// Times the routes behind the dashboard on a busy lab, and the viewer on a 200 MB log.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { browse } from "../e2e/support/browser.js";
import { builderName, longLog, startBusyLab } from "../e2e/support/busy_lab.js";
import { build } from "../e2e/support/culprit.js";

const { daemon, commits } = await startBusyLab();

/** The daemon's CPU time in ms, which other work on the machine disturbs less than it does the clock. */
const cpu = () =>
  readdirSync(`/proc/${daemon.pid}/task`)
    .map((task) =>
      Number.parseInt(readFileSync(`/proc/${daemon.pid}/task/${task}/schedstat`, "utf8"), 10),
    )
    .reduce((sum, nanoseconds) => sum + nanoseconds / 1e6, 0);

/** @param {string} route @param {number} runs */
async function time(route, runs = 15) {
  const times = [];
  const before = cpu();
  let bytes = 0;
  while (times.length < runs) {
    const start = performance.now();
    const reply = await daemon.request(route, { headers: { "accept-encoding": "identity" } });
    bytes = (await reply.arrayBuffer()).byteLength;
    times.push(performance.now() - start);
    if (!reply.ok) throw new Error(`${route}: ${reply.status}`);
  }
  const median = times.sort((a, b) => a - b)[runs >> 1];
  console.log(
    `${median.toFixed(1).padStart(8)} ms ${((cpu() - before) / runs).toFixed(1).padStart(7)} ms of CPU ${(bytes / 1e3).toFixed(0).padStart(6)} kB  ${route}`,
  );
}

const [{ id }] = (await daemon.get("incidents?state=open")).items;
const broken = `builds/${builderName(0)}/2`;
for (const route of [
  "incidents?state=open&recent=14",
  `incidents/${id}?failures=0`,
  `incidents/${id}/grid?limit=12`,
  `incidents/${id}/grid?limit=1000`,
  `incidents/${id}/failures?limit=20`,
  `incidents/${id}/failures?q=test-4321`,
  `commits/${commits[20]}`,
  `commits/${commits[31]}`,
  "builders?recent=20&limit=1000",
  `builders/${builderName(0)}`,
  `builders/${builderName(0)}/history`,
  `${broken}?failures=0`,
  `${broken}/failures?limit=200`,
  broken,
  "search?q=nonesuch",
])
  await time(route);

let weight = 0;
for (const file of ["", "app.js", "app.css", "favicon.ico"])
  weight += gzipSync(await (await fetch(`${daemon.url}/${file}`)).text()).length;
console.log(`the page's files: ${(weight / 1e3).toFixed(1)} kB gzipped`);

const text = longLog(2_400_000);
await daemon.submit(build("long", 1, commits[39], text));
console.log(`a log of ${(text.length / 1e6).toFixed(0)} MB; the first read indexes it`);
const log = "builds/long/1/steps/test/log";
await time(`${log}/lines?cursor=2000000&limit=250`, 1);
await time(`${log}/lines?cursor=2000000&limit=250`);
await time(`${log}/matches?q=nonesuch`, 3);
await browse(`${daemon.url}/builds/long/1/log`, async (page) => {
  await page.locator(".line.failing", { hasText: "error" }).waitFor();
  const frames = await page.locator(".log").evaluate(async (box) => {
    const times = [];
    for (let last = performance.now(); times.length < 300; last += times.at(-1)) {
      box.dispatchEvent(new WheelEvent("wheel", { deltaY: 120 }));
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - last);
    }
    return times.sort((a, b) => a - b);
  });
  console.log(
    `scrolling: a frame takes ${frames[150].toFixed(0)} ms, and ${frames[285].toFixed(0)} ms at the 95th percentile`,
  );
});
await daemon.stop();
