// What the benchmarks share: a light HTTP client, timing, and the rows of the report.

import { Agent, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { token } from "../e2e/support/culprit.js";

export const percentile = (times, share) =>
  [...times].sort((a, b) => a - b)[Math.min(times.length - 1, Math.floor(times.length * share))];

/** The median time of `work` in milliseconds. */
export async function time(work, runs = 5) {
  const times = [];
  for (let n = 0; n < runs; n++) {
    const start = performance.now();
    await work(n);
    times.push(performance.now() - start);
  }
  return percentile(times, 0.5);
}

export function report(what, value, unit = "ms", note = "") {
  console.log(`${what.padEnd(58)}${value.toFixed(2).padStart(10)} ${unit.padEnd(4)} ${note}`);
}

export const compare = (what, ms, yardstick, theirs) =>
  report(what, ms, "ms", `${(ms / theirs).toFixed(2)} x ${yardstick} (${theirs.toFixed(2)} ms)`);

// fetch() alone would cost more than most of these requests.
const agent = new Agent({ keepAlive: true });

/** The bytes of the reply. A `body` makes it a POST. */
export const call = (url, body, headers = {}) =>
  new Promise((resolve, reject) => {
    const options = {
      agent,
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, accept: "application/json", ...headers },
    };
    request(url, options, async (reply) => {
      const bytes = await buffer(reply);
      if (reply.statusCode < 300) resolve(bytes);
      else reject(new Error(`${url}: ${bytes}`));
    })
      .on("error", reject)
      .end(body);
  });

/** Waits for the verdicts, more closely than the tests' `settle`. */
export async function settled(daemon) {
  while (JSON.parse(await call(`${daemon.url}/api/v1/status`)).pending > 0) await sleep(2);
}

/** Posts the builds, each a JSON text, and waits for their verdicts. */
export async function triaged(daemon, bodies) {
  for (const body of bodies) await call(`${daemon.url}/api/v1/builds`, body);
  await settled(daemon);
}
