// A lab at its busiest: 200 builders, and one commit that breaks 5,000 tests.

import assert from "node:assert/strict";
import { litLog, syntheticHistory } from "../../bench/synthetic.js";
import { build, serve } from "./culprit.js";

export const builderName = (n) =>
  `${["clang", "llvm", "sanitizer", "flang"][n % 4]}-${["x86_64", "aarch64", "ppc64le-linux-multistage"][n % 3]}-${n}`;

/**
 * Commit 20 of 40 is the culprit. Builder 0 shows all its failures, 59 others one each, 120 pass,
 * and 20 have not built it.
 */
export async function startBusyLab(options = {}) {
  const { path, commits } = syntheticHistory(40);
  const daemon = await serve(["--repo", path], options);
  const now = Math.floor(Date.now() / 1000);
  const send = async (n, number, commit, log) => {
    const finished_at = now - (3 - number) * 3600 + n;
    const body = { ...build(builderName(n), number, commits[commit], log), finished_at };
    assert.equal((await daemon.post("builds", body)).status, 201);
  };
  for (let n = 0; n < 200; n++) await send(n, 1, 10 + (n % 9));
  for (let n = 60; n < 180; n++) await send(n, 2, 21 + (n % 9));
  for (let n = 1; n < 60; n++) await send(n, 2, 30 - (n % 9), litLog("laneKey20", 1, 5));
  await daemon.settle();
  await send(0, 2, 32, litLog("laneKey20", 5000, 0));
  await daemon.settle();
  return { daemon, commits };
}

/** A `lit -v` run of `lines` lines or so, with one failure in the middle. */
export function longLog(lines) {
  const passes = (from) =>
    Array.from(
      { length: lines / 2 },
      (_, n) => `PASS: LLVM :: Passing/t${from + n}.ll (1 of 2)\n`,
    ).join("");
  const [head, ...rest] = litLog("laneKey39", 1, 0).split("\n");
  const failure = rest.slice(0, -5).join("\n").replaceAll("test-0", "buried");
  return `${head}\n${passes(0)}${failure}\n${passes(lines / 2)}${rest.slice(-5).join("\n")}`;
}
