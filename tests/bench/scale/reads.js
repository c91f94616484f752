// Times every read route, one request after another, while builds come in.

import { call, percentile, report } from "../measure.js";
import { builders } from "./day.js";

/** With the parameters that the dashboard gives, and the largest and the oldest of each sort. */
async function chooseRoutes(daemon, history) {
  const most = (items, size) => items.reduce((a, b) => (size(b) > size(a) ? b : a));
  const { items } = await daemon.get("incidents?cause=regression&limit=9");
  const wide = most(items, (incident) => incident.builders.length);
  const tall = most(items, (incident) => incident.finding_count);
  const flake = most((await daemon.get("flakes")).items, (item) => item.failing_builds);
  const { builder, first_number: number } = tall.by_builder[0];
  const build = `builds/${builder}/${number}`;
  const busy = `builders/${builders[0].name}`;
  const blamed = wide.verdict.suspects[0];
  return Object.entries({
    status: "status",
    incidents: "incidents",
    "incidents, the first page's": "incidents?state=open&recent=20&limit=500",
    "incidents, of a builder": `incidents?builder=${builder}&recent=20&limit=50`,
    "incidents, with a rare text": "incidents?q=TestAttach149",
    "incidents/{id}, on 180 builders": `incidents/${wide.id}`,
    "incidents/{id}, with 20 tests": `incidents/${tall.id}`,
    "incidents/{id}, a flake": `incidents/${flake.id}`,
    "incidents/{id}/failures": `incidents/${tall.id}/failures`,
    "incidents/{id}/grid": `incidents/${wide.id}/grid`,
    flakes: "flakes",
    "flakes, with their history": "flakes?days=14&limit=200",
    builders: "builders",
    "builders, all with 20 builds": "builders?recent=20&limit=1000",
    "builders/{name}": busy,
    "builders/{name}/builds": `${busy}/builds`,
    "builders/{name}/history": `${busy}/history?days=30`,
    "builders/{name}/feed": `${busy}/feed`,
    "builds/{builder}/{number}": build,
    "builds/.../failures": `${build}/failures`,
    "builds/.../log": `${build}/steps/test/log`,
    "builds/.../log/lines": `${build}/steps/test/log/lines`,
    "builds/.../log/matches": `${build}/steps/test/log/matches?q=error`,
    "commits/{sha}": `commits/${blamed.commit}`,
    "commits/{sha}, of the first day": `commits/${history.ofDay(0)[50]}`,
    "pulls/{number}": `pulls/${blamed.pr}`,
    "pulls/{number}, 435,000 commits back": `pulls/${Math.round(history.past * 0.13)}`,
    areas: "areas",
    "areas/{name}": "areas/amdgpu-prologue",
    "areas/{name}/feed": "areas/amdgpu-prologue/feed",
    comments: "comments",
    replies: "replies",
    bot: "bot",
    search: "search?q=TestAttach14",
    "search, for what is not there": "search?q=nowhere",
    "openapi.json": "openapi.json",
    "/metrics": "../../metrics",
    "/readyz": "../../readyz",
  }).map(([name, path]) => ({ name, url: new URL(`${daemon.url}/api/v1/${path}`), times: [] }));
}

/** Reads until what `ingest` returns is settled. */
export async function timeReads(daemon, history, ingest) {
  const routes = await chooseRoutes(daemon, history);
  for (const { url } of routes) await call(url); // The file was just written, and may not be cached.
  let over = false;
  const ingested = ingest().finally(() => {
    over = true;
  });
  while (!over)
    for (const route of routes) {
      const start = performance.now();
      route.bytes = (await call(route.url, undefined, { "accept-encoding": "gzip" })).length;
      route.times.push(performance.now() - start);
    }
  await ingested;
  for (const { name, times, bytes } of routes) {
    const median = percentile(times, 0.5).toFixed(1);
    const note = `median ${median} of ${times.length}, ${Math.ceil(bytes / 1000)} kB`;
    report(`p99 of GET ${name}`, percentile(times, 0.99), "ms", note);
  }
}
