// Schedules each builder as Buildbot does, and decides what each build shows.

import { compiles, configurations, fleet, runsTestsOf } from "./fleet.js";
import { minute, rates } from "./rates.js";
import { exists } from "./tree.js";

export const runs = (test, revision) => exists(test, revision) && !(test.disabled <= revision);

/** The symptoms of a break that this builder would show while the break lasts. */
export function symptomsOn(builder, { where, component, symptoms }) {
  if (!configurations[where](builder) || !compiles(builder, component)) return [];
  return symptoms.filter(({ test, site }) =>
    test ? runsTestsOf(builder, test.component) : compiles(builder, site.file.component),
  );
}

const phasesOf = (builder) => [
  "checkout",
  "configure",
  "build",
  "check",
  ...(builder.twoStage ? ["configure 2", "build 2", "check 2"] : []),
  ...(builder.outside === "test-suite" ? ["suite"] : []),
];

const faultPhase = {
  network: "checkout",
  "disk full": "build",
  "out of memory": "build",
  "lost worker": "build",
  hang: "check",
};

/** The phases that ran, each with its failures as `{cause, symptom}` or its machine `fault`. */
function runPhases(build, { breaks, noise, random }) {
  const { builder, revision } = build;
  const active = breaks.filter(
    ({ culprit, fix }) => culprit <= revision && (fix === null || revision < fix),
  );
  const fault = noise.machineFault(build);
  const phases = [];
  for (const name of phasesOf(builder)) {
    if (fault && faultPhase[fault.fault] === name)
      return [...phases, { name, fault, failures: [{ cause: fault, symptom: {} }] }];
    // What fails the first stage's tests fails the second's too.
    const here = active.filter(
      ({ phase, rate }) =>
        (phase === name || (phase === "check" && name === "check 2")) && random.chance(rate),
    );
    const others =
      name === "check" ? noise.inTests(build) : name === "suite" ? noise.inSuite(build) : [];
    const failures = [
      ...here.flatMap((cause) => symptomsOn(builder, cause).map((symptom) => ({ cause, symptom }))),
      ...others.flatMap((cause) => cause.symptoms.map((symptom) => ({ cause, symptom }))),
    ]
      .filter(({ symptom: { test } }) => !test || runs(test, revision))
      .filter(
        ({ symptom: { test } }, n, all) =>
          !test || all.findIndex((other) => other.symptom.test === test) === n,
      );
    // Ninja stops at the first error, which hides the others and every test.
    if (name.startsWith("build") && failures.length)
      return [...phases, { name, failures: [random.pick(failures)] }];
    phases.push({ name, failures });
  }
  return phases;
}

function schedule(builder, world) {
  const { commits, random, noise, end } = world;
  const requests = commits.filter(({ projects }) =>
    projects.some((name) => builder.projects.includes(name)),
  );
  const freeAt = Array(builder.workers).fill(0);
  const builds = [];
  let retry = [];
  for (let next = 0; next < requests.length; ) {
    const ready = Math.max(Math.min(...freeAt), (retry[0] ?? requests[next]).time);
    const worker = random.pick([...freeAt.keys()].filter((n) => freeAt[n] <= ready));
    const started = ready + random.int(2, 20);
    const old =
      builds.length > 5 &&
      !retry.length &&
      random.chance(rates.rebuild) &&
      builds.at(-random.int(2, 5));
    const changes = old ? old.changes : retry;
    if (!old && !(retry.length && !builder.collapses))
      while (requests[next]?.time <= started && (builder.collapses || !changes.length))
        changes.push(requests[next++]);
    const build = {
      builder,
      number: builds.length + 1,
      worker,
      started,
      changes,
      revision: changes.at(-1).index,
      rebuild: Boolean(old),
    };
    build.phases = runPhases(build, world);
    build.failures = build.phases.flatMap((phase) => phase.failures);
    const last = build.phases.at(-1);
    const share = { checkout: 0.02, build: 0.35, "build 2": 0.7 }[last.name] ?? 1;
    build.finished = Math.round(started + share * random.logNormal(builder.minutes * minute, 0.25));
    build.result =
      last.fault?.fault === "lost worker" ? "retry" : build.failures.length ? "failure" : "success";
    if (builder.outside && last.name !== "checkout")
      build.outsideRevision = noise.outsideRevision(build);
    retry = build.result === "retry" && !old ? [...changes] : [];
    freeAt[worker] = build.finished;
    builds.push(build);
  }
  return builds.filter((build) => build.finished <= end);
}

/** Every build, in the order in which they finish. */
export const newBuilds = (world) =>
  fleet.flatMap((builder) => schedule(builder, world)).sort((a, b) => a.finished - b.finished);
