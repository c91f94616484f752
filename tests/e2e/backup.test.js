// `culprit backup` and `culprit restore`.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BotLab, breakage, brokenBy } from "./support/bot_lab.js";
import { build, program, serve } from "./support/culprit.js";
import { command } from "./support/operator.js";
import { newFolder, run, start, until, writeFiles } from "./support/process.js";

async function succeed(...args) {
  const { status, output } = await command(args);
  assert.equal(status, 0, output);
  return output;
}

async function assertRefused(args, message) {
  const { status, output } = await command(args);
  assert.match(output, message);
  assert.equal(status, 1);
}

async function restored(file) {
  const data = join(newFolder(), "data");
  await succeed("restore", "--data", data, file);
  return data;
}

test("a backup during ingest holds whole builds up to one moment, for its owner alone", async () => {
  const [data, folder] = [newFolder(), newFolder()];
  const daemon = await serve([], { data });
  const logOf = (number) => `a.cpp:1:1: error: broken\n${`line of ${number}\n`.repeat(30_000)}`;
  let [sent, sending] = [0, true];
  const sender = (async () => {
    for (; sending; sent++)
      assert.equal(
        (await daemon.post("builds", build("b", sent + 1, "", logOf(sent + 1)))).status,
        201,
      );
  })();
  await until("some builds", () => sent >= 10);
  const acknowledged = sent;
  const file = join(folder, "a.db");
  const output = await succeed("backup", "--data", data, file).finally(() => {
    sending = false;
  });
  const held = Number(output.match(/(\d+) builds/)[1]);
  await sender;
  await daemon.stop();
  assert.ok(acknowledged <= held && held <= sent);
  assert.deepEqual([readdirSync(folder), statSync(file).mode & 0o777], [["a.db"], 0o600]);

  const bytes = readFileSync(file);
  const again = await serve([], { data: await restored(file) });
  assert.ok(bytes.equals(readFileSync(file)), "a restore leaves the backup as it is");
  await again.settle();
  assert.equal((await again.get("status")).builds, held);
  assert.ok(
    (await (await again.request(`builds/b/${held}/steps/test/log`)).text()) === logOf(held),
  );
  assert.equal((await again.get(`builds/b/${held}`)).failure_count, 1);
  await again.stop();
});

test("neither replaces a file, nor takes what is no database of culprit", async () => {
  const [data, folder] = [newFolder(), writeFiles(newFolder(), { old: "mine", empty: "" })];
  const at = (name) => join(folder, name);
  const daemon = await serve([], { data });
  symlinkSync(at("elsewhere"), at("link"));
  for (const name of ["old", "link", "."])
    await assertRefused(["backup", "--data", data, at(name)], /exists already/);
  await assertRefused(["backup", "--data", data, at("gone/a.db")], /gone\/a\.db.*No such file/);
  await assertRefused(["backup", "--data", at("none"), at("a.db")], /no database in .*--config/);
  assert.equal(readFileSync(at("old"), "utf8"), "mine");
  assert.deepEqual(readdirSync(folder).sort(), ["empty", "link", "old"]);

  await succeed("backup", "--data", data, at("a.db"));
  await assertRefused(["restore", "--data", data, at("a.db")], /is using .*stop it first/);
  await daemon.stop("SIGKILL");
  await assertRefused(["restore", "--data", data, at("a.db")], /has a database already/);
  run("rm", [join(data, "culprit.db")]);
  await assertRefused(["restore", "--data", data, at("a.db")], /move culprit\.db\* out/);

  writeFiles(folder, { cut: readFileSync(at("a.db")).subarray(0, 50_000) });
  run("sqlite3", [at("other"), "CREATE TABLE t (a)"]);
  run("sqlite3", [at("a.db"), "PRAGMA user_version = 99"]);
  const faults = {
    old: /not a database/,
    empty: /is empty/,
    cut: /malformed/,
    other: /no database of culprit/,
    "a.db": /newer culprit/,
    missing: /No such file/,
  };
  const target = newFolder();
  for (const [name, message] of Object.entries(faults))
    await assertRefused(["restore", "--data", target, at(name)], message);
  assert.deepEqual(readdirSync(target), []);
});

test("a backup that cannot be finished leaves nothing", async () => {
  const [data, folder] = [newFolder(), newFolder()];
  const daemon = await serve([], { data });
  await daemon.submit(build("b", 1, "", randomBytes(2 << 20).toString("base64")));
  const script = 'trap "" XFSZ; ulimit -f 1000; exec "$@"';
  const words = [program, "backup", "--data", data, join(folder, "a.db")];
  const limited = start("sh", ["-c", script, "sh", ...words]);
  await until("the failure", () => !limited.running());
  assert.match(limited.output, /^error: cannot copy to .*a\.db/);
  assert.deepEqual([await limited.stop(), readdirSync(folder)], [1, []]);
  await daemon.stop();
});

test("an older backup posts no comment and no retraction twice", async () => {
  const lab = await BotLab.create();
  await lab.start();
  const [folder, { github }] = [newFolder(), lab];
  const backUp = (name) => succeed("backup", "--data", lab.data, join(folder, name));
  await backUp("before the break");
  await lab.daemon.post("bot/pause", {});
  const commit = lab.land(11, breakage("lane"));
  const builds = [lab.next("b", lab.good), lab.next("b", commit, brokenBy("lane"))];
  for (const one of builds) await lab.daemon.submit(one);
  await backUp("before the comment");
  await lab.daemon.post("bot/resume", {});
  await lab.delivered();
  await backUp("before the retraction");
  const reject = () => lab.decide(commit, { action: "reject", commit });

  for (const name of ["before the break", "before the comment", "before the retraction"]) {
    lab.data = await restored(join(folder, name));
    await lab.start();
    await lab.daemon.post("bot/resume", {});
    for (const one of builds) await lab.daemon.post("builds", one);
    await lab.daemon.settle();
    await lab.delivered();
    const { delivery, url } = await lab.commentOn(commit);
    assert.deepEqual([delivery, url], ["posted", github.own[0].url], name);
    await reject();
    await lab.delivered();
    assert.equal(github.callsTo(/^POST .*comments/).length, 2, name);
  }
  await lab.stop();
});
