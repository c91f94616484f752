// The simulated lab holds what docs/simulation.md says, and the daemon blames rightly on a small one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { generate } from "../lab/generate.js";
import { replay } from "../lab/replay.js";
import { score, scoreComments, shownBreaks } from "../lab/score.js";
import { submission } from "../lab/steps.js";

const lab = generate(1);
const { commits, breaks, builds } = lab;
const distinct = (items) => [...new Set(items)].sort();
const showing = (kind) =>
  builds.filter((build) => build.failures.some(({ cause }) => cause.kind === kind));

test("a seed gives one lab, and another seed another", () => {
  const contents = (seed) => {
    const small = generate(seed, 1);
    const hashes = small.commits.map(({ index }) => String(index));
    return JSON.stringify([
      small.commits,
      small.builds.map((build) => submission(small, build, hashes)),
    ]);
  };
  const first = contents(1);
  assert.ok(first === contents(1));
  assert.ok(first !== contents(2));
});

test("builds show every kind of cause", () => {
  assert.deepEqual(
    distinct(builds.flatMap((build) => build.failures.map(({ cause }) => cause.kind))),
    [
      "adds a test",
      "compile",
      "conflict",
      "crash",
      "filecheck",
      "flake",
      "link",
      "machine",
      "makes flaky",
      "many tests",
      "outside change",
      "race",
      "second stage",
      "stale worker",
      "unit test",
    ],
  );
  const raced = showing("race").flatMap((build) =>
    build.failures.filter(({ cause }) => cause.kind === "race"),
  );
  assert.ok(distinct(raced.map(({ symptom }) => symptom.test.name)).length > 1);
  assert.ok(distinct(showing("outside change").map(({ builder }) => builder.name)).length > 1);
  assert.equal(
    distinct(showing("stale worker").map(({ builder, worker }) => builder.name + worker)).length,
    1,
  );
  assert.ok(showing("second stage").every(({ builder }) => builder.twoStage));
});

test("the history has every kind of commit, at about the stated rates", () => {
  assert.deepEqual(distinct(commits.map(({ role }) => role)), [
    "bad reland",
    "culprit",
    "disable",
    "earlier half of a conflict",
    "fix",
    "lookalike",
    "ordinary",
    "reland",
    "revert",
  ]);
  assert.deepEqual(distinct(commits.flatMap(({ resembles }) => resembles ?? [])), [
    "same file",
    "same folder",
    "same name",
    "same test",
  ]);
  const within = (value, low, high) => assert.ok(value > low && value < high, `${value}`);
  within(commits.length / 4, 120, 180);
  within(breaks.length / commits.length, 0.04, 0.08);
  within(breaks.filter(({ traced }) => !traced).length / breaks.length, 0.15, 0.5);
});

test("builders batch, overlap breaks, hide tests and finish out of order", () => {
  assert.ok(distinct(builds.map(({ builder }) => builder.name)).length >= 15);
  assert.ok(builds.every(({ revision, started }) => commits[revision].time <= started));
  assert.ok(builds.some(({ changes }) => changes.length > 10));
  assert.ok(
    builds.some(
      ({ failures }) => distinct(failures.flatMap(({ cause }) => cause.culprit ?? [])).length > 1,
    ),
  );
  const hides = (build, { phase, where, culprit, fix }) =>
    build.phases.at(-1).name === "build" &&
    phase === "check" &&
    where === "everywhere" &&
    culprit <= build.revision &&
    build.revision < fix;
  assert.ok(showing("compile").some((build) => breaks.some((cause) => hides(build, cause))));
  const overtaken = builds.filter(
    (build, n) =>
      builds.slice(0, n).findLast(({ builder }) => builder === build.builder)?.revision >
      build.revision,
  );
  assert.deepEqual(distinct(overtaken.map(({ rebuild }) => rebuild)), [false, true]);
});

test("a comment counts as right only on a culprit, and as telling only before the fix", () => {
  const shown = shownBreaks(lab);
  const [early, late] = shown.filter(({ deadline }) => deadline < Infinity);
  const innocent = {
    index: commits.find(({ role }) => role === "lookalike").index,
    created_at: 0,
    state: "retracted",
  };
  const { wrong, told } = scoreComments(lab, shown, [
    { index: early.cause.culprit, created_at: early.deadline - 1 },
    { index: late.cause.culprit, created_at: late.deadline },
    innocent,
  ]);
  assert.deepEqual(wrong, [innocent]);
  assert.deepEqual(
    told.map(({ cause }) => cause.id),
    [early.cause.id],
  );
});

test("on a small lab the daemon blames only culprits, and tells more of them than llvm-ci", async () => {
  const small = generate(1, 1.5);
  const replayed = await replay(small);
  const { shown, daemon, llvmCi } = score(small, replayed);
  assert.equal(replayed.status.waiting, 0);
  assert.deepEqual(
    daemon.wrong.map(({ body }) => body),
    [],
  );
  assert.ok(
    daemon.told.length > llvmCi.told.length,
    `${daemon.told.length} against ${llvmCi.told.length}`,
  );
  assert.ok(daemon.told.length >= shown.length / 2, `${daemon.told.length} of ${shown.length}`);
});
