// One day of a simulated lab of LLVM's size. Every day follows the same script, with commits and
// breaks of its own, so that a day after a long history can be compared with the first.

import { litLog } from "../synthetic.js";

export const commitsPerDay = 150;
export const secondsPerDay = 86_400;
export const firstMorning = 1.7e9;
/** Room in each builder's numbers for one day's builds. */
export const numbersPerDay = 200;

/** The same numbers below 1 in every run. */
function seeded(state) {
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** 20 builders build every commit, 60 every second one and the rest every seventh. */
export const builders = Array.from({ length: 200 }, (_, index) => ({
  name: `${["clang", "llvm", "lldb", "mlir"][index % 4]}-${["x86_64", "aarch64", "ppc64le"][index % 3]}-${index}`,
  every: index < 20 ? 1 : index < 80 ? 2 : 7,
}));

/** 6% of commits break `tests` tests on `share` of the builders, for `length` commits. */
export const breaks = [
  { at: 6, length: 8, share: 0.5, tests: 1, reverted: true },
  { at: 20, length: 16, share: 0.1, tests: 3 },
  { at: 34, length: 24, share: 0.01, tests: 1, reverted: true },
  { at: 50, length: 6, share: 0.9, tests: 1 },
  { at: 64, length: 12, share: 0.2, tests: 20, reverted: true },
  { at: 80, length: 20, share: 0.05, tests: 1 },
  { at: 92, length: 10, share: 0.4, tests: 2, reverted: true },
  { at: 108, length: 24, share: 0.02, tests: 1 },
  { at: 122, length: 12, share: 0.3, tests: 1, reverted: true },
];

export const keyOf = (day, at) => `laneKey${day * commitsPerDay + at}`;

const flakeLog = (test) =>
  `-- Testing: 1 tests, 1 workers --\nFAIL: lldb-api :: TestAttach${test}.py (1 of 1)\n` +
  `${"*".repeat(20)} TEST 'lldb-api :: TestAttach${test}.py' FAILED ${"*".repeat(20)}\n` +
  `Exit Code: 1\n\nAssertionError: the process did not stop\n${"*".repeat(20)}\n` +
  "Testing Time: 1.00s\n\nTotal Discovered Tests: 1\n";

export function body({ builder, number, revision, time, log }) {
  const result = log ? "failure" : "success";
  const steps = ["checkout", "cmake-configure", "build"].map((name) => ({
    name,
    result: "success",
  }));
  return JSON.stringify({
    builder,
    number,
    worker: `${builder}-worker`,
    revision,
    result,
    started_at: time - 600,
    finished_at: time,
    url: `https://buildbot.example.org/#/builders/${builder}/builds/${number}`,
    properties: { got_revision: revision, scheduler: "main:clang,lldb,llvm" },
    steps: [...steps, { name: "test", result, log }],
  });
}

/** For each of the day's commits, the builds of it: about 10,000 in all, a sixth of them red. */
export function buildsOfDay(day, commits) {
  const random = seeded(1);
  const struck = breaks.map(({ share }) => builders.map(() => random() < share));
  return commits.map((revision, at) =>
    builders.flatMap(({ name, every }, index) => {
      if ((at + index) % every !== 0) return [];
      const logs = breaks
        .filter((b, n) => struck[n][index] && b.at <= at && at < b.at + b.length)
        .map((b) => litLog(keyOf(day, b.at), b.tests, 10, `Break${b.at}`));
      const chance = random();
      if (chance < 0.02) logs.push(flakeLog((index + Math.floor(chance * 100)) % 150));
      else if (chance < 0.025) logs.push("ninja: error: No space left on device\n");
      return body({
        builder: name,
        number: day * numbersPerDay + at,
        revision,
        time: Math.round(firstMorning + (day + (at + 1) / commitsPerDay) * secondsPerDay),
        log: logs.join("") || undefined,
      });
    }),
  );
}
