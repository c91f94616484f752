// The data folder's disk fills up under the daemon, which is restarted on it and then given room.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { startRelay } from "./support/buildbot.js";
import { serve } from "./support/culprit.js";
import { examine } from "./support/database.js";
import { configFile, startFaultLab } from "./support/fault_lab.js";
import { newFolder, run, start, until } from "./support/process.js";

const ownMounts = ["--user", "--map-root-user", "--mount"];
const mount = (folder) => ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", folder];

/** A tmpfs that only the processes of this test see. */
async function smallDisk() {
  const data = newFolder();
  const script = '"$@" && echo mounted && exec sleep infinity';
  const holder = start("unshare", [...ownMounts, "sh", "-c", script, "sh", ...mount(data)]);
  await until("the mount", () => holder.output.includes("mounted"));
  const seenAt = `/proc/${holder.pid}/root${data}`;
  const filler = `${seenAt}/filler`;
  return {
    data,
    seenAt,
    under: () => ["nsenter", `--target=${holder.pid}`, "-U", "-m", "--preserve-credentials"],
    fill: () =>
      assert.throws(() => writeFileSync(filler, Buffer.alloc(33 << 20), { flag: "a" }), /ENOSPC/),
    free: () => rmSync(filler),
  };
}

/** A limit on the size of files, under which a write fails with EFBIG. */
function sizeLimit() {
  const data = newFolder();
  let limit = "unlimited";
  const setTo = (value) => (daemon) => {
    limit = value;
    if (daemon?.running()) run("prlimit", [`--pid=${daemon.pid}`, `--fsize=${limit}:`]);
  };
  const under = () => ["env", "--ignore-signal=XFSZ", "prlimit", `--fsize=${limit}:`];
  return { data, seenAt: data, under, fill: setTo(64 << 10), free: setTo("unlimited") };
}

const lab = await startFaultLab({ posters: 3 });
const config = configFile("poll_seconds = 0.2");
const launch = (url, options) =>
  serve(["--config", config, "--repo", lab.repo.path, "--buildbot", url], options);

const calm = await launch(lab.buildbot.url);
for (const build of lab.posted) await calm.post("builds", build);
const expected = await lab.conclusions(calm);
assert.deepEqual(expected.comments, lab.rightComments);
await calm.stop();

async function fillAndFree(disk, signal) {
  const relay = await startRelay(lab.buildbot.url);
  const restart = () => launch(relay.url, { data: disk.data, under: disk.under() });
  const held = [];
  relay.intercept = (_, reply) => held.push(reply);
  let daemon = await restart();
  let accepted = 0;
  const postNext = async () => {
    const reply = await daemon.post("builds", lab.posted[accepted]);
    accepted += reply.ok ? 1 : 0;
    return {
      status: reply.status,
      type: reply.headers.get("content-type"),
      ...(await reply.json()),
    };
  };
  async function assertFull() {
    let refusal;
    // The write-ahead log may have some room of its own, which any write may use up.
    await until("a refusal that the status explains", async () => {
      disk.fill(daemon);
      refusal = await postNext();
      return refusal.status >= 400 && /disk is full/.test((await daemon.get("status")).error);
    });
    assert.equal(refusal.status, 507);
    assert.match(refusal.detail, /disk is full/);
    for (const { builder, number } of lab.posted.slice(0, accepted))
      await daemon.get(`builds/${builder}/${number}`);
    assert.ok((await daemon.get("incidents")).items.length > 0);
  }

  while (accepted < 15) assert.equal((await postNext()).status, 201);
  await until("an incident", async () => (await daemon.get("incidents")).items.length);
  await assertFull();
  relay.intercept = undefined;
  for (const reply of held) reply.destroy();
  await until("the poller's error", async () =>
    /disk is full/.test((await daemon.get("status")).buildbot.error),
  );

  assert.equal(await daemon.stop(signal), signal === "SIGTERM" ? 0 : null);
  disk.fill();
  daemon = await restart();
  await assertFull();

  disk.free(daemon);
  while (accepted < lab.posted.length) assert.equal((await postNext()).status, 201);
  assert.deepEqual(await lab.conclusions(daemon), expected);
  await until("a clean status", async () => {
    const { error, buildbot } = await daemon.get("status");
    return !error && !buildbot.error;
  });

  // A clean stop has emptied the write-ahead log, so this start has no room at all.
  assert.equal(await daemon.stop(), 0);
  disk.fill();
  daemon = await restart();
  assert.deepEqual(await lab.conclusions(daemon), expected);
  assert.equal(await daemon.stop(), 0);
  disk.free();
  examine(disk.seenAt);
  relay.down();
}

const cannotMount =
  spawnSync("unshare", [...ownMounts, ...mount(newFolder())]).status !== 0 &&
  "this user may not mount a tmpfs, so only the limit on file size is tried";

for (const signal of ["SIGTERM", "SIGKILL"])
  test(`a full tmpfs loses nothing, across a ${signal}`, { skip: cannotMount }, async () =>
    fillAndFree(await smallDisk(), signal),
  );

test("a limit on file size loses nothing", () => fillAndFree(sizeLimit(), "SIGTERM"));

test("a first start on a full disk says so, and a later one works", {
  skip: cannotMount,
}, async () => {
  const disk = await smallDisk();
  const options = { data: disk.data, under: disk.under() };
  disk.fill();
  await assert.rejects(serve([], options), /error: .*the disk is full/);
  disk.free();
  assert.equal(await (await serve([], options)).stop(), 0);
});
