// The daemon's peak memory under greedy clients, and how long an honest reader waits meanwhile.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const mebibyte = 1 << 20;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const agent = new Agent({ keepAlive: true });

/** Resolves to the status, or to "reset". The reply is dropped as it comes. */
const call = (url, headers = {}, pieces = []) =>
  new Promise((resolve) => {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const options = {
      agent,
      method: length ? "POST" : "GET",
      headers: { ...headers, "content-length": length },
    };
    const pending = request(url, options, (reply) =>
      reply.resume().on("close", () => resolve(reply.complete ? reply.statusCode : "reset")),
    ).on("error", () => resolve("reset"));
    for (const piece of pieces) pending.write(piece);
    pending.end();
  });

/** On a thread of its own, so that sending large bodies does not count against it. */
async function read(url) {
  const waits = [];
  let reading = true;
  parentPort.once("message", () => {
    reading = false;
  });
  await call(url);
  parentPort.postMessage("ready");
  for (; reading; await sleep(2)) {
    const start = performance.now();
    const status = await call(url);
    waits.push(status === 200 ? performance.now() - start : Number.POSITIVE_INFINITY);
  }
  parentPort.postMessage(waits.sort((a, b) => a - b)[Math.floor(waits.length * 0.99)]);
}

async function main() {
  const { build, serve, token } = await import("../e2e/support/culprit.js");
  const { newRepository } = await import("../e2e/support/repository.js");
  const repo = newRepository();
  repo.commit("Start");
  const commit = repo.commit("Break", { "llvm/lib/a.cpp": "int a;\n" });

  // A log is compressed in frames much smaller than the MiB that repeats.
  const fill = (size, line) => {
    const lines = [];
    for (let bytes = 0; bytes < mebibyte - 5000; bytes += lines.at(-1).length)
      lines.push(JSON.stringify(line(lines.length)).slice(1, -1));
    return Buffer.from(lines.join("").repeat(size));
  };
  const name = () => randomBytes(6).toString("hex");
  const passes = (size) => fill(size, (i) => `PASS: LLVM :: CodeGen/${name()}.ll (${i} of 9)\n`);
  const noise = (size) => fill(size, () => `${randomBytes(3000).toString("base64")}\n`);
  const errors = (size) => fill(size, () => `llvm/lib/${name()}.cpp:1:1: error: no '${name()}'\n`);
  const around = (object, log) => {
    const [before, after] = JSON.stringify(object).split("LOG");
    return log ? [before, log, after] : [before];
  };
  const from = (host) => ({ "x-forwarded-for": `192.0.2.${host % 250}` });
  let number = 0;
  const submit = (daemon, log, builder = "b") =>
    call(
      `${daemon.url}/api/v1/builds`,
      { authorization: `Bearer ${token}` },
      around(build(builder, builder === "b" ? ++number : 1, commit, log && "LOG"), log),
    );
  const builds = (count, log, each = 1) => {
    const inTurn = async (daemon) => {
      const statuses = [];
      while (statuses.length < each) statuses.push(await submit(daemon, log));
      return statuses;
    };
    return (daemon) => times(count, () => inTurn(daemon));
  };
  const triages = (count, log) => (daemon) =>
    times(count, (i) =>
      call(`${daemon.url}/api/v1/triage`, from(i), around({ log: "LOG", commit }, log)),
    );
  const downloads = (daemon) =>
    times(20, (i) => call(`${daemon.url}/api/v1/builds/stored/1/steps/test/log`, from(i)));
  const stalls = (daemon) =>
    times(3000, async (i) => {
      await sleep(i / 2);
      const socket = connect(new URL(daemon.url).port, "127.0.0.1").on("error", () => {});
      socket.write(
        `POST /api/v1/parse HTTP/1.1\r\nX-Forwarded-For: 192.0.2.${i % 250}\r\n` +
          `Authorization: ${"x".repeat(15_000)}\r\nContent-Length: 99999\r\n\r\n${" ".repeat(16_000)}`,
      );
      await sleep(2000);
      socket.destroy();
      return "left";
    });

  const [stored, largest, manyErrors] = [passes(32), passes(128), errors(32)];
  const cases = {
    "nothing for a second": [() => [sleep(1000, "slept")]],
    "2,000 green builds, 16 at once": [builds(16, undefined, 125)],
    "50 builds of 10 MiB at once": [builds(50, passes(10))],
    "4 builds of 128 MiB at once": [builds(4, largest)],
    "a build of 128 MiB of noise": [builds(1, noise(128))],
    "20 triages of 32 MiB of errors": [triages(20, manyErrors)],
    "20 downloads of a 32 MiB log": [downloads],
    "3,000 stalled requests": [stalls],
    "the largest builds and the last three": [
      builds(4, largest),
      triages(20, manyErrors),
      downloads,
      stalls,
    ],
  };
  for (const [title, loads] of Object.entries(cases)) {
    const daemon = await serve(["--repo", repo.path]);
    await submit(daemon, loads.includes(downloads) ? stored : Buffer.from("a"), "stored");
    await daemon.settle();
    const reader = new Worker(new URL(import.meta.url), {
      workerData: `${daemon.url}/api/v1/incidents`,
    });
    await once(reader, "message");
    const tally = {};
    for (const status of (await Promise.all(loads.flatMap((load) => load(daemon)))).flat())
      tally[status] = (tally[status] ?? 0) + 1;
    await daemon.settle();
    reader.postMessage("stop");
    const [wait] = await once(reader, "message");
    const peak = readFileSync(`/proc/${daemon.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1];
    console.log(
      `${title.padEnd(38)} ${((peak * 1024) / 1e6).toFixed(0).padStart(4)} MB, ` +
        `reads ${wait.toFixed(1).padStart(5)} ms at p99, ${JSON.stringify(tally)}`,
    );
    await reader.terminate();
    await daemon.stop();
  }
  agent.destroy();
}

await (isMainThread ? main() : read(workerData));
