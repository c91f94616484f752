// The whole path with real parts: Buildbot runs lit and FileCheck on a toy repository, and the
// daemon polls it. The tests share one lab and run in order.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { browse } from "./support/browser.js";
import { startBuildbot, startRelay } from "./support/buildbot.js";
import { serve } from "./support/culprit.js";
import { newFolder, until, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const printer = (more) => `print("name: f")\n${more}print("stackSize: 16")\n`;

const toy = {
  "llvm/CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(Toy NONE)\n",
  "llvm/tools/printer.py": printer(""),
  "llvm/test/lit.cfg.py": [
    "import lit.formats",
    "config.name = 'LLVM'",
    "config.test_format = lit.formats.ShTest()",
    "config.suffixes = ['.test']",
    "",
  ].join("\n"),
  "llvm/test/frame.test": [
    "# RUN: /usr/bin/python3 %S/../tools/printer.py | FileCheck %s",
    "# CHECK: name: f",
    "# CHECK-NEXT: stackSize: 16",
    "",
  ].join("\n"),
  "llvm/test/other.test": "# RUN: true\n",
};

describe("a real Buildbot", () => {
  const repo = newRepository();
  const scripts = newRepository();
  const data = newFolder();
  const gate = join(newFolder(), "open");
  const config = join(writeFiles(newFolder(), { "c.toml": "poll_seconds = 0.2" }), "c.toml");
  const good = repo.commit("Add the printer (#1)", toy);
  scripts.commit("Add the builders' scripts", { "build.sh": "true" });
  let buildbot, relay, daemon, culprit, bad;

  const launch = async () => {
    daemon = await serve(["--config", config, "--repo", repo.path, "--buildbot", relay.url], {
      data,
    });
  };
  const ingested = async (builder, { number }) => {
    await until(`${builder} #${number}`, () => daemon.get(`builds/${builder}/${number}`));
    await daemon.settle();
    return daemon.get(`builds/${builder}/${number}`);
  };
  const built = async (builder, revision) =>
    ingested(builder, await buildbot.build(builder, revision));
  const bystander = (pr) =>
    repo.commit(`Tidy a pass (#${pr})`, { [`llvm/lib/Pass${pr}.cpp`]: "int run();\n" });

  before(async () => {
    buildbot = await startBuildbot({ repository: repo.path, scripts: scripts.path, gate });
    relay = await startRelay(buildbot.url);
  });
  after(async () => {
    await daemon?.stop();
    relay?.down();
    await buildbot?.stop();
  });

  it("is backfilled at the first start, and none of its green logs is read", async () => {
    const first = await buildbot.build("batching", good);
    assert.equal(first.results, 0);
    await buildbot.build("two-checkouts", good);
    await buildbot.build("tolerant", good);
    await launch();
    await until("the backfill", async () => !(await daemon.get("status")).buildbot.backfilling);
    assert.equal((await daemon.get("status")).builds, 3);
    assert.ok(!relay.requests.some(({ url }) => /steps|logs/.test(url)));
  });

  it("is read no further back than backfill_days", async () => {
    const first = (await daemon.get("builds/tolerant/1")).finished_at;
    await until("the next second", () => Date.now() / 1000 > first + 1);
    const file = join(writeFiles(newFolder(), { "c.toml": "backfill_days = 0" }), "c.toml");
    const fresh = await serve(["--config", file, "--buildbot", buildbot.url]);
    await until("a poll", async () => (await fresh.get("status")).buildbot.last_poll);
    assert.equal((await fresh.get("status")).builds, 0);
    await fresh.stop();
  });

  it("has the breaking commit of a batch named through REST, the page and the comment", async () => {
    bystander(2);
    repo.commit("Document laneBudget (#3)", { "llvm/docs/Frame.md": "laneBudget: 0\n" });
    culprit = repo.commit("Report more about frames (#4)", {
      "llvm/tools/printer.py": printer('print("laneBudget:", 0)\n'),
    });
    bystander(5);
    bad = bystander(6);
    const { failures, url } = await built("batching", bad);

    assert.equal(failures.length, 1);
    const [{ test, kind, verdict, incident }] = failures;
    assert.deepEqual([test, kind], ["LLVM :: frame.test", "filecheck"]);
    assert.deepEqual([verdict.cause, verdict.range_size], ["regression", 5]);
    assert.equal(verdict.suspects[0].commit, culprit);
    assert.deepEqual(verdict.remedy.reproduce.split("\n"), [
      "# Without what is private to the worker in UPLOAD_TOKEN",
      String.raw`cmake -S llvm -B build -G Ninja '-DLANES=it'\''s a;b' &&`,
      "ninja -C build &&",
      "build/bin/llvm-lit -v llvm/test/frame.test",
    ]);

    const { items: comments } = await daemon.get("comments");
    assert.deepEqual(
      comments.map(({ commit, pr, state, url }) => ({ commit, pr, state, url })),
      [{ commit: culprit, pr: 4, state: "blaming", url: null }],
    );
    for (const part of [culprit.slice(0, 10), "laneBudget: 0", 'print("laneBudget:", 0)', url])
      assert.ok(comments[0].body.includes(part), part);

    await browse(daemon.url, async (page) => {
      await page.getByText("Report more about frames (#4)").waitFor();
      await page.getByRole("link", { name: "LLVM :: frame.test" }).click();
      const heading = await page.getByRole("heading", { name: /^Caused by/ }).textContent();
      assert.ok(heading.includes(culprit.slice(0, 10)), heading);
      assert.equal(page.url(), `${daemon.url}/incidents/${incident}`);
    });
  });

  it("had only the green log read that bounds the range, and no environment kept", async () => {
    assert.deepEqual((await daemon.get("builds/two-checkouts/1")).steps, []);
    for (const number of [1, 2]) {
      const log = await (
        await daemon.request(`builds/batching/${number}/steps/check%20llvm/log`)
      ).text();
      assert.match(log, /^PASS: LLVM :: other\.test/m);
      assert.doesNotMatch(log, /hunter2/);
    }
  });

  it("is asked politely", () => {
    assert.equal(relay.connections, 1);
    for (const { method, headers, url } of relay.requests) {
      assert.equal(method, "GET");
      assert.match(headers["user-agent"], /^culprit\/\d/);
      assert.match(url, /limit=\d+/);
    }
  });

  it("places a build whose last checkout is another repository", async () => {
    const build = await built("two-checkouts", bad);
    assert.equal(build.properties.got_revision, scripts.git("rev-parse", "HEAD"));
    assert.equal(build.revision, bad);
    assert.equal(build.failures[0].verdict.suspects[0].commit, culprit);
    assert.equal((await daemon.get("incidents")).items.length, 1);
  });

  it("does not take a forced build of an old revision for a fix", async () => {
    await built("batching", good);
    assert.equal((await daemon.get("incidents/1")).state, "open");
  });

  it("does not take a green build whose step failed for a pass", async () => {
    const build = await built("tolerant", bad);
    assert.equal(build.result, "success");
    assert.equal((await daemon.get("incidents/1")).state, "open");
  });

  it("loses no build that finishes after one that started later", async () => {
    const finished = await buildbot.force("gated", bad);
    await built("quick", bad);
    writeFileSync(gate, "");
    assert.equal((await ingested("gated", await finished())).result, "success");
  });

  it("has a log of several pages read whole", async () => {
    const { failures } = await built("noisy", bad);
    assert.deepEqual(
      failures.map(({ kind, file }) => [kind, file]),
      [["compile", "a.cpp"]],
    );
    const log = await (await daemon.request("builds/noisy/1/steps/print/log")).text();
    assert.ok(log.includes(Array.from({ length: 45000 }, (_, i) => i + 1).join("\n")));
  });

  it("can be unreachable: the daemon says so once, lives on and catches up", async () => {
    relay.down();
    await until("the error", async () => (await daemon.get("status")).buildbot.error);
    const missed = await buildbot.build("batching", bystander(7));
    await relay.up();
    assert.equal((await ingested("batching", missed)).failures[0].incident, 1);
    await until("the recovery", async () => !(await daemon.get("status")).buildbot.error);
    assert.equal(daemon.output.match(/error:|"level":"error"/g).length, 1, daemon.output);
    assert.ok(daemon.output.includes(`cannot read the Buildbot at ${relay.url}`));
  });

  it("has what finished while the daemon was down caught up, and the revert told", async () => {
    await daemon.stop("SIGKILL");
    repo.git("revert", "--no-edit", culprit);
    const revert = repo.git("rev-parse", "HEAD");
    const missed = await buildbot.build("batching", revert);
    await launch();
    assert.equal((await ingested("batching", missed)).result, "success");
    assert.equal((await daemon.get("incidents/1")).state, "reverted");
    const { items: comments } = await daemon.get("comments");
    assert.deepEqual(
      comments.map(({ state }) => state),
      ["resolved"],
    );
    assert.ok(comments[0].body.includes(`reverted by ${revert.slice(0, 10)}`));
  });
});
