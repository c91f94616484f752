// Debian's Buildbot, a master and its workers, on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { freePort, newFolder, run, start, until, writeFiles } from "./process.js";

// Debian has no package for the web UI, and the master insists on some plugin named "base".
const emptyUi = {
  "empty_ui.py":
    "from buildbot.www.plugin import Application\nbase = Application('empty_ui', 'No UI')\n",
  "empty_ui-1.0.egg-info/PKG-INFO": "Metadata-Version: 1.0\nName: empty_ui\nVersion: 1.0\n",
  "empty_ui-1.0.egg-info/entry_points.txt": "[buildbot.www]\nbase = empty_ui:base\n",
  VERSION: "1.0",
  "static/index.html": "",
};

export async function startBuildbot(settings) {
  const folder = newFolder();
  const ports = { web_port: await freePort(), worker_port: await freePort() };
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: folder,
    PYTHONPATH: writeFiles(join(folder, "ui"), emptyUi),
  };
  const options = { cwd: folder, env };
  writeFiles(join(folder, "master"), {
    "master.cfg": readFileSync(new URL("master.cfg", import.meta.url)),
    "settings.json": JSON.stringify({ ...settings, ...ports }),
  });
  run("buildbot", ["create-master", "master"], options);
  const master = start("buildbot", ["start", "--nodaemon", "master"], options);
  const url = `http://127.0.0.1:${ports.web_port}`;
  const get = async (path) => (await fetch(`${url}/api/v2/${path}`)).json();
  const isReady = async () => (await get("forceschedulers")).forceschedulers.length;
  await until("the master", () => !master.running() || isReady());
  assert.ok(master.running(), master.output);
  const address = `127.0.0.1:${ports.worker_port}`;
  const workers = Array.from({ length: settings.workers ?? 1 }, (_, index) => {
    const name = `worker${index + 1}`;
    run("buildbot-worker", ["create-worker", name, address, name, "password"], options);
    return start("buildbot-worker", ["start", "--nodaemon", name], options);
  });

  /** Starts a build, and returns a function that waits for its end. */
  async function force(builder, revision = "") {
    const [{ builderid }] = (await get(`builders/${builder}`)).builders;
    const params = { builderid, revision, branch: "main" };
    const reply = await fetch(`${url}/api/v2/forceschedulers/force`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "force", params }),
    });
    const { result, error } = await reply.json();
    assert.ifError(error);
    const current = async () =>
      (await get(`buildrequests/${result[1][builderid]}/builds`)).builds[0];
    await until(`${builder} to start`, current);
    return () =>
      until(`${builder} to finish`, async () => {
        const build = await current();
        return build.complete && build;
      });
  }

  return {
    url,
    get,
    force,
    build: async (builder, revision) => (await force(builder, revision))(),
    stop: () => Promise.all([...workers, master].map((part) => part.stop("SIGKILL"))),
  };
}

/**
 * Forwards to `target`, records what passes, and can be taken down and brought back. A test may set
 * `intercept`, which answers by itself if it returns true, and `swallows`, which withholds a reply.
 */
export async function startRelay(target) {
  const port = await freePort();
  const relay = { url: `http://127.0.0.1:${port}`, requests: [], connections: 0 };
  const server = createServer((incoming, outgoing) => {
    relay.requests.push(incoming);
    if (relay.intercept?.(incoming, outgoing)) return;
    const { method, headers } = incoming;
    const forwarded = request(
      target + incoming.url,
      { method, headers: { ...headers, host: new URL(target).host } },
      (reply) =>
        relay.swallows?.(incoming)
          ? reply.resume()
          : reply.pipe(outgoing.writeHead(reply.statusCode)),
    ).on("error", () => outgoing.destroy());
    incoming.pipe(forwarded);
  });
  server.on("connection", () => relay.connections++).unref();
  relay.up = () => once(server.listen(port, "127.0.0.1"), "listening");
  relay.down = () => {
    server.close();
    server.closeAllConnections();
  };
  await relay.up();
  return relay;
}
