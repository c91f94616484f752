// A break of a thousand tests, through the API.

import assert from "node:assert/strict";
import { test } from "node:test";
import { litLog, syntheticHistory } from "../bench/synthetic.js";
import { build, serve } from "./support/culprit.js";

test("every failure has its verdict, and can be listed and found", async () => {
  const { path, commits } = syntheticHistory(10);
  const daemon = await serve(["--repo", path]);
  const log = litLog("laneKey4", 1000, 1);
  for (const builder of ["a", "b"]) {
    await daemon.submit(build(builder, 1, commits[1]));
    await daemon.submit(build(builder, 2, commits[8], log));
  }
  const { failures, failure_count, incidents } = await daemon.get("builds/b/2");
  assert.deepEqual([new Set(failures.map((f) => f.test)).size, failure_count], [1000, 1000]);
  assert.deepEqual([incidents.length, incidents[0].finding_count], [1, 1000]);
  const { id } = incidents[0];
  for (const { incident, verdict } of failures)
    assert.deepEqual(
      [incident, verdict.cause, verdict.suspects[0].commit],
      [id, "regression", commits[4]],
    );
  // The leader's command would run another test.
  assert.equal(failures.filter(({ verdict }) => verdict.remedy.reproduce).length, 1);
  assert.equal((await daemon.get("builds/b/2?failures=7")).failures.length, 7);

  const names = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await daemon.get(
      `incidents/${id}/failures?limit=333${cursor && `&cursor=${cursor}`}`,
    );
    names.push(...page.items.map(({ name }) => name));
    cursor = page.next;
  }
  assert.deepEqual(names.sort(), failures.map((f) => f.test).sort());
  assert.equal((await daemon.get("search?q=test-777.ll")).incidents[0].id, id);
  await daemon.stop();
});
