// Times one-shot triage through the CLI and REST, beside `git log -p` on the same commits.

import assert from "node:assert/strict";
import { cli, serve } from "../e2e/support/culprit.js";
import { run } from "../e2e/support/process.js";
import { call, compare, time } from "./measure.js";
import { litLog, syntheticHistory } from "./synthetic.js";

const { path, commits } = syntheticHistory(1000);
const daemon = await serve(["--repo", path]);
await daemon.settle();

for (const size of [20, 1000]) {
  const [good, bad] = [commits[0], commits[size]];
  const log = litLog(`laneKey${size - 5}`, 1, 10);
  const git = await time(() =>
    run("git", ["-C", path, "log", "-p", `${good}..${bad}`], { maxBuffer: 1 << 30 }),
  );
  const args = ["triage", "--json", "--repo", path, "--good", good, "--bad", bad, "-"];
  const interfaces = {
    CLI: () => cli(args, { input: log }).stdout,
    REST: () => call(`${daemon.url}/api/v1/triage`, JSON.stringify({ log, good, bad })),
  };
  for (const [name, ask] of Object.entries(interfaces)) {
    const ms = await time(async () =>
      assert.equal(JSON.parse(await ask()).verdict.suspects[0].commit, commits[size - 5]),
    );
    compare(`triage ${size} commits, ${name}`, ms, "git log -p", git);
  }
}
await daemon.stop();
