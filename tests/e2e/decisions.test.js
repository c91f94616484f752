// Overruling the model through the API.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { build, serve } from "./support/culprit.js";
import { newFolder } from "./support/process.js";
import { newRepository } from "./support/repository.js";

describe("a decision", () => {
  const repo = newRepository();
  const [good, first, bad, later] = [1, 2, 3, 4].map((n) =>
    repo.commit(`Change (#${n})`, { [`llvm/lib/f${n}.cpp`]: "int f();\n" }),
  );
  const data = newFolder();
  let daemon;
  before(async () => {
    daemon = await serve(["--repo", repo.path], { data });
    await daemon.submit(build("b", 1, good));
    await daemon.submit(build("b", 2, bad, "FAIL: LLVM :: a.ll (1 of 1)\n"));
  });
  after(() => daemon.stop());
  const decide = (body, id = 1, headers = undefined) =>
    daemon.post(`incidents/${id}/decisions`, body, headers);

  it("is refused with its cause, and changes nothing", async () => {
    const refusals = [
      [decide({ action: "flake" }, 1, {}), 401, /Bearer/],
      [decide({ action: "flake" }, 9), 404, /no incident 9/],
      [decide({ action: "blame" }), 400, /one of confirm, reject/],
      [decide({ action: "confirm" }), 400, /'commit' must be given/],
      [decide({ action: "confirm", commit: "f".repeat(40) }), 400, /hash of the watched branch/],
      [decide({ action: "confirm", commit: later }), 409, /landed after/],
      ...[undefined, 5, "2020-01-01", "2999-01-01", "soon"].map((until) => [
        decide({ action: "mute", until }),
        400,
        /'until'/,
      ]),
    ];
    for (const [pending, status, detail] of refusals) {
      const reply = await pending;
      assert.match((await reply.json()).detail, detail);
      assert.equal(reply.status, status);
    }
    assert.deepEqual((await daemon.get("incidents/1")).decisions, []);
  });

  it("outranks the model, and survives a kill", async () => {
    const day = new Date(Date.now() + 3 * 864e5).toISOString().slice(0, 10);
    assert.equal((await decide({ action: "mute", until: day })).status, 201);
    const reply = await decide({
      action: "confirm",
      commit: first.slice(0, 8),
      note: "`@all` <b>",
    });
    assert.equal((await reply.json()).commit, first);
    await daemon.stop("SIGKILL");
    daemon = await serve(["--repo", repo.path], { data });
    await daemon.settle();

    const incident = await daemon.get("incidents/1");
    assert.deepEqual(
      [incident.verdict.cause, incident.verdict.suspects[0].commit],
      ["regression", first],
    );
    assert.equal(incident.muted_until, Date.parse(day) / 1000);
    assert.deepEqual(
      incident.decisions.map((decision) => decision.action),
      ["mute", "confirm"],
    );
    assert.equal(
      incident.timeline.at(-2).text,
      `A person confirmed ${first.slice(0, 10)}: \`\` \`@all\` <b> \`\`.`,
    );
    assert.match(incident.timeline.at(-1).text, /^Blamed on #2/);
    assert.equal(incident.comment, null);

    await decide({ action: "unmute" });
    await daemon.settle();
    const { record } = await daemon.get("status");
    assert.deepEqual([record.blames, record.confirmed, record.confirmed_by.person], [1, 1, 1]);
  });
});
