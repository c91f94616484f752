// A data folder that holds what the daemon cannot use.

import assert from "node:assert/strict";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { breakage, brokenBy } from "./support/bot_lab.js";
import { build, cli, serve } from "./support/culprit.js";
import { examine, fingerprint, sql } from "./support/database.js";
import { newFolder, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = newRepository();
const good = repo.commit("Start", { "llvm/lib/IR/Start.cpp": "\n" });
const bad = repo.commit("Count lanes (#2)", breakage("lane"));
const launch = (data, options) => serve(["--repo", repo.path], { data, ...options });

async function folderWith(builds, signal) {
  const data = newFolder();
  const daemon = await launch(data);
  for (const one of builds) await daemon.submit(one);
  await daemon.stop(signal);
  return data;
}

async function assertStillTriages(daemon) {
  await daemon.submit(build("next", 1, good));
  await daemon.submit(build("next", 2, bad, brokenBy("lane")));
  assert.deepEqual(
    (await daemon.get("comments")).items.map(({ commit }) => commit),
    [bad],
  );
}

function assertRefusedUntouched(data, message, ignoring = /^$/) {
  const files = () => fingerprint(data).filter(([name]) => !ignoring.test(name));
  const before = files();
  const result = cli(["serve", "--listen", "127.0.0.1:0", "--data", data, "--repo", repo.path]);
  assert.deepEqual([result.status, result.stdout], [1, ""]);
  assert.match(result.stderr, message);
  assert.deepEqual(files(), before);
}

describe("a start is refused, with every byte left as it was,", () => {
  it("beside a daemon on the same data, which goes on", async () => {
    const data = await folderWith([build("b", 1, good)]);
    const first = await launch(data);
    await first.settle();
    assertRefusedUntouched(data, /another culprit is using it/, /-shm$/); // Its readers write there.
    await assertStillTriages(first);
    await first.stop();
  });

  it("on a newer format", async () => {
    const data = await folderWith([build("b", 1, good)]);
    sql(data, "PRAGMA user_version = 9999");
    assertRefusedUntouched(data, /has format 9999.*upgrade culprit/);
  });

  it("on a newer format whose daemon was killed", async () => {
    const data = await folderWith([build("b", 1, good)], "SIGKILL");
    const file = readFileSync(join(data, "culprit.db"));
    file.writeUInt32BE(9999, 60); // user_version. Opening the file would fold in the log.
    writeFileSync(join(data, "culprit.db"), file);
    assert.ok(readFileSync(join(data, "culprit.db-wal")).length > 0);
    assertRefusedUntouched(data, /has format 9999.*upgrade culprit/);
  });

  const damages = {
    "a file that is no database": (path) => writeFileSync(path, "Dear diary\n".repeat(1000)),
    "a database that is cut short": (path) => truncateSync(path, 3 * 4096),
    "a database whose schema is overwritten": (path) =>
      writeFileSync(path, readFileSync(path).fill(0xff, 100, 4096)),
  };
  for (const [name, damage] of Object.entries(damages))
    it(`on ${name}`, async () => {
      const data = await folderWith([build("b", 1, good)]);
      damage(join(data, "culprit.db"));
      assertRefusedUntouched(
        data,
        /culprit\.db: .*(not a database|malformed).*restore a backup/,
        /-shm$/,
      );
    });
});

it("a damaged table is reported, and the daemon lives", async () => {
  const data = await folderWith([build("b", 1, good)]);
  const [{ rootpage }] = sql(data, "SELECT rootpage FROM sqlite_schema WHERE name = 'failures'");
  const path = join(data, "culprit.db");
  writeFileSync(path, readFileSync(path).fill(0xff, (rootpage - 1) * 4096, rootpage * 4096));
  const daemon = await launch(data);
  assert.equal((await daemon.post("builds", build("b", 2, bad, brokenBy("lane")))).status, 201);
  const error = await until("the error", async () => (await daemon.get("status")).error);
  assert.match(error, /malformed; restore a backup/);
  assert.equal(await daemon.stop(), 0);
});

describe("a stored log", () => {
  const requeue =
    "UPDATE steps SET parsed = 0; INSERT INTO build_queue (build) SELECT id FROM builds";

  /** Changes one letter of the text, which zstd stores as it is when it is short. */
  function damageLog(data) {
    const [{ frame }] = sql(data, "SELECT hex(data) AS frame FROM log_frames");
    const bytes = Buffer.from(frame, "hex");
    assert.ok(bytes.includes("a.ll"));
    bytes[bytes.indexOf("a.ll")]++;
    sql(data, `UPDATE log_frames SET data = x'${bytes.toString("hex")}'`);
    return () => sql(data, `UPDATE log_frames SET data = x'${frame}'`);
  }

  it("that is damaged is set aside and reported, and read again after a restart", async () => {
    const data = await folderWith([build("b", 1, bad, "FAIL: LLVM :: a.ll (1 of 1)\n")]);
    const repair = damageLog(data);
    sql(data, requeue);
    let daemon = await launch(data);
    await assertStillTriages(daemon);
    assert.match((await daemon.get("status")).set_aside.join(), /^cannot read b #1: .*checksum/);
    assert.match(daemon.output, /cannot read b #1/);
    await daemon.stop();
    repair();
    daemon = await launch(data);
    await daemon.settle();
    assert.deepEqual((await daemon.get("status")).set_aside, []);
    await daemon.stop();
  });

  it("of a passing builder that is damaged holds up no other failure", async () => {
    const green = build("green", 1, bad);
    green.steps[0].log = "PASS: LLVM :: a.ll (1 of 1)\n";
    const data = await folderWith([green]);
    damageLog(data);
    const daemon = await launch(data);
    await daemon.submit(build("b", 2, bad, "FAIL: LLVM :: a.ll (1 of 1)\n"));
    await assertStillTriages(daemon);
    assert.match(daemon.output + (await daemon.get("status")).set_aside, /stored log: .*checksum/);
    await daemon.stop();
  });

  it("whose judging has killed three daemons is set aside until a clean restart", async () => {
    const failed = (number) => build("b", number, bad, "FAIL: LLVM :: deadly.ll (1 of 1)\n");
    const data = await folderWith([failed(1)]);
    sql(
      data,
      "INSERT INTO track_queue (track, since, due, tries) SELECT track, 0, 0, 3 FROM findings",
    );
    let daemon = await launch(data);
    await daemon.submit(failed(2));
    assert.match((await daemon.get("status")).set_aside.join(), /^cannot judge .* died 3 times/);
    assert.equal((await daemon.get("builds/b/2")).failures[0].incident, null);
    await assertStillTriages(daemon);
    await daemon.stop();
    daemon = await launch(data);
    await daemon.settle();
    assert.deepEqual((await daemon.get("status")).set_aside, []);
    assert.notEqual((await daemon.get("builds/b/2")).failures[0].incident, null);
    await daemon.stop();
  });

  it("that kills the daemon each time is set aside", async () => {
    // A GiB of errors, made of one frame, and a limit on CPU time in the place of one on memory.
    const line = "/b/a.cpp:1:1: error: expected ;\n";
    const frames = build("b", 1, bad, line.repeat((256 << 10) / line.length));
    const data = await folderWith([frames]);
    sql(
      data,
      `INSERT INTO log_frames SELECT log_frames.step, value * size, size, data
         FROM log_frames, generate_series(1, 4095);
       UPDATE steps SET log_bytes = 1 << 30; ${requeue}`,
    );
    let daemon;
    let deaths = -1;
    do {
      assert.ok(++deaths <= 3);
      daemon = await launch(data, { under: ["prlimit", "--cpu=2"] });
      await until("an end", async () => !daemon.running() || !(await daemon.get("status")).pending);
    } while (!daemon.running());
    assert.match(
      (await daemon.get("status")).set_aside.join(),
      /^cannot read b #1: .* died 3 times/,
    );
    await assertStillTriages(daemon);
    assert.equal(await daemon.stop(), 0);
    examine(data);
  });
});
