// Failures that no commit caused: flakes, a race, machine faults, a stale worker and a change in an
// outside checkout.

import { fleet, runsTestsOf } from "./fleet.js";
import { day, epoch, hour, rates } from "./rates.js";

const machineFaults = ["out of memory", "disk full", "lost worker", "hang", "network"];

export function newNoise({ random, words, tree, symptoms }, end) {
  const { pick, chance, between } = random;
  const sometime = () => between(epoch + 0.15 * (end - epoch), epoch + 0.7 * (end - epoch));
  const testsOn = (builder) =>
    tree.components.filter((c) => runsTestsOf(builder, c)).flatMap((c) => c.tests);
  const flake = (test) => ({
    id: `flake in ${test.name}`,
    kind: "flake",
    symptoms: [symptoms.unreliable(test)],
  });

  const known = [];
  const flakiness = new Map();
  for (const builder of fleet) {
    const tests = testsOn(builder);
    const shared = random.sample(
      known.filter((cause) => tests.includes(cause.symptoms[0].test)),
      1,
    );
    const own = random.sample(tests, random.int(1, 2)).map(flake);
    known.push(...own);
    const [low, high] = rates.flakes;
    const rate = builder.sanitizer === "Thread" ? high : low * (high / low) ** between(0, 1);
    flakiness.set(builder, { rate, tests, causes: [...own, ...shared] });
  }
  const raceStack = symptoms.stack(tree.byTag.clangd);

  function flakeOn(builder) {
    const { rate, tests, causes } = flakiness.get(builder);
    if (!chance(rate)) return [];
    if (builder.sanitizer === "Thread") {
      const symptom = {
        shape: chance(0.6) ? "race" : "silent race",
        test: pick(tests),
        frames: raceStack,
      };
      return [{ id: "race", kind: "race", symptoms: [symptom] }];
    }
    return [chance(rates.oneOffFlake) ? flake(pick(tests)) : pick(causes)];
  }

  const staleBuilder = pick(fleet.filter((builder) => builder.workers > 1));
  const staleFrom = sometime();
  const staleUntil = staleFrom + between(5, 14) * hour;
  const stale = {
    id: "stale worker",
    kind: "stale worker",
    symptoms: [symptoms.mismatch(pick(testsOn(staleBuilder)))],
  };
  const staleOn = ({ builder, worker, started }) =>
    builder === staleBuilder && worker === 1 && started >= staleFrom && started < staleUntil
      ? [stale]
      : [];

  const fullUntil = new Map();
  function machineFault({ builder, worker, started }) {
    const machine = `${builder.name}-${worker}`;
    const stillFull = started < fullUntil.get(machine);
    if (!stillFull && !chance(rates.machineFault)) return null;
    const fault = stillFull ? "disk full" : pick(machineFaults);
    if (fault === "disk full" && !stillFull)
      fullUntil.set(machine, started + between(0.2, 2) * hour);
    const site = pick(tree.byTag[pick(["IR", "Analysis", "CodeGen", "Support"])].functions);
    return { id: `${fault} on ${machine}`, kind: "machine", fault, site };
  }

  const outsideFrom = sometime();
  const outsideUntil = outsideFrom + between(4, 10) * hour;
  const program = `SingleSource/UnitTests/${words.lower()}-${words.lower()}`;
  const outside = {
    id: "test-suite change",
    kind: "outside change",
    symptoms: [{ shape: "suite", program, word: words.name() }],
  };
  const checkouts = { zorg: [], "test-suite": [outsideFrom, outsideUntil] };
  for (const [name, times] of Object.entries(checkouts)) {
    for (let time = epoch; time < end; time += random.exponential(day / rates.outsideCommitsPerDay))
      times.push(time);
    checkouts[name] = times.sort((a, b) => b - a).map((time) => ({ time, hash: random.hex(40) }));
  }

  return {
    machineFault,
    inTests: (build) => [...flakeOn(build.builder), ...staleOn(build)],
    inSuite: ({ started }) => (started >= outsideFrom && started < outsideUntil ? [outside] : []),
    outsideRevision: ({ builder, started }) =>
      checkouts[builder.outside].find(({ time }) => time <= started).hash,
  };
}
