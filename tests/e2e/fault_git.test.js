// The repository changes under the running daemon.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { breakage, brokenBy } from "./support/bot_lab.js";
import { build, serve } from "./support/culprit.js";
import { until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

/** A daemon that has blamed the middle one of three packed commits. */
async function blamingDaemon() {
  const repo = newRepository();
  const good = repo.commit("Start", { "llvm/lib/IR/Start.cpp": "\n" });
  const bystander = (name) =>
    repo.commit(`Tidy ${name}`, { [`llvm/lib/IR/${name}.cpp`]: "int a;\n" });
  bystander("Before");
  const culprit = repo.commit("Count lanes (#2)", breakage("lane"));
  const bad = bystander("After");
  repo.git("gc", "-q");
  const daemon = await serve(["--repo", repo.path]);
  await daemon.submit(build("b", 1, good));
  await daemon.submit(build("b", 2, bad, brokenBy("lane")));
  const comments = async () =>
    (await daemon.get("comments")).items.map(({ commit, state }) => [commit, state]).reverse();
  assert.deepEqual(await comments(), [[culprit, "blaming"]]);
  return { repo, good, culprit, bad, bystander, daemon, comments };
}

function holdsDeletedPack({ pid }) {
  const open = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
  return /\/objects\/pack\/.*\(deleted\)/.test(open.join("\n") + readFileSync(`/proc/${pid}/maps`));
}

async function assertHealthy(daemon) {
  const { error, set_aside } = await daemon.get("status");
  assert.deepEqual([error, set_aside], [null, []]);
  assert.equal(await daemon.stop(), 0);
}

for (const command of ["gc -q --prune=now", "repack -adfq"])
  test(`git ${command} changes no verdict, and the packs that it deletes are let go`, async () => {
    const { repo, culprit, bystander, daemon, comments } = await blamingDaemon();
    const expected = [[culprit, "blaming"]];
    let log = brokenBy("lane");
    for (let number = 3; number < 9; number++) {
      const name = `slot${number}`;
      expected.push([repo.commit(`Add ${name}`, breakage(name)), "blaming"]);
      log += brokenBy(name);
      await daemon.post("builds", build("b", number, bystander(`Pass${number}`), log));
      if (number === 8) await daemon.settle(); // The last one finds the daemon idle.
      repo.git(...command.split(" "));
    }
    await until("the packs to be let go", () => !holdsDeletedPack(daemon));
    assert.deepEqual((await comments()).sort(), expected.sort());
    await assertHealthy(daemon);
  });

test("a force push and a prune retract the blame, and the new history is judged", async () => {
  const { repo, good, culprit, daemon, comments } = await blamingDaemon();
  repo.git("reset", "-q", "--hard", good);
  const other = repo.commit("Count spills (#3)", breakage("spill"));
  repo.git("reflog", "expire", "--expire=now", "--all");
  rmSync(join(repo.path, ".git/ORIG_HEAD"));
  repo.git("gc", "-q", "--prune=now");
  assert.throws(() => repo.git("cat-file", "-e", culprit));
  await daemon.submit(build("b", 3, other, brokenBy("spill")));
  assert.deepEqual(await comments(), [
    [culprit, "retracted"],
    [other, "blaming"],
  ]);
  assert.equal((await daemon.get("status")).waiting, 1);
  assert.equal((await daemon.request(`commits/${culprit}`)).status, 404);
  await until("the packs to be let go", () => !holdsDeletedPack(daemon));
  await assertHealthy(daemon);
});

/** Each takes a part of the repository away, and returns the function that restores it. */
const moveAway = (path) => {
  renameSync(path, `${path}.away`);
  return () => renameSync(`${path}.away`, path);
};
const losses = {
  "the repository": ({ path }) => moveAway(path),
  "the branch": ({ git }, tip) => {
    git("update-ref", "-d", "refs/heads/main");
    return () => git("update-ref", "refs/heads/main", tip);
  },
  "a commit below the tip": ({ path, git }, tip) => {
    const commitOn = (parent) => git("commit-tree", "-m", "More", "-p", parent, `${tip}^{tree}`);
    const lost = commitOn(tip);
    git("update-ref", "refs/heads/next", commitOn(lost));
    const restore = moveAway(join(path, ".git/objects", lost.slice(0, 2), lost.slice(2)));
    renameSync(join(path, ".git/refs/heads/next"), join(path, ".git/refs/heads/main"));
    return restore;
  },
};
for (const [name, lose] of Object.entries(losses))
  test(`while ${name} is gone, builds are kept and no verdict moves`, async () => {
    const { repo, culprit, bystander, daemon, comments } = await blamingDaemon();
    const second = repo.commit("Count spills (#3)", breakage("spill"));
    const tip = bystander("Later");
    await until("the new tip", async () => (await daemon.get("status")).tip.commit === tip);
    const restore = lose(repo, tip);
    const error = await until("the error", async () => (await daemon.get("status")).error);
    assert.match(error, /repository/);
    const next = build("b", 3, tip, brokenBy("lane") + brokenBy("spill"));
    assert.equal((await daemon.post("builds", next)).status, 201);
    assert.ok((await daemon.get("status")).pending > 0);
    assert.deepEqual(await comments(), [[culprit, "blaming"]]);

    restore();
    await daemon.settle();
    assert.deepEqual(await comments(), [
      [culprit, "blaming"],
      [second, "blaming"],
    ]);
    assert.doesNotMatch(daemon.output, /retracted|rewritten/);
    await assertHealthy(daemon);
  });
