// Processes, folders and waiting. Whatever is started here ends with the test file.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const root = mkdtempSync(join(tmpdir(), "culprit-test-"));
const children = new Set();

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

export const newFolder = () => mkdtempSync(join(root, "f"));

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export const run = (program, args, options = {}) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe", ...options }).trim();

/** Starts a server. Its `output` grows, and `stop()` resolves to its exit code. */
export function start(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  children.add(child);
  const closed = once(child, "close").finally(() => children.delete(child));
  const handle = {
    pid: child.pid,
    output: "",
    running: () => children.has(child),
    async stop(signal = "SIGTERM") {
      child.ref();
      child.kill(signal);
      return (await closed)[0];
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (data) => {
      handle.output += data;
    });
    stream.unref();
  }
  child.unref();
  return handle;
}

/** The first truthy result of `probe`. Errors count as "not yet". */
export async function until(what, probe, seconds = 120) {
  let last = "";
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(20)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      last = `: ${error.message}`;
    }
  }
  throw new Error(`gave up waiting for ${what}${last}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
