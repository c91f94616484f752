// openapi.json against the daemon's real replies, the dashboard's types, and the documented examples.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { BotLab, brokenBy } from "./support/bot_lab.js";
import { demo, program, token } from "./support/culprit.js";
import { typesFile, typesOf, validator } from "./support/openapi.js";
import { freePort, newFolder, run, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

describe("openapi.json", () => {
  let sample, description, validate;
  const answered = new Set();
  before(async () => {
    sample = await demo();
    description = await sample.get("openapi.json");
    validate = validator(description);
  });
  after(() => sample.stop());

  /** Calls a route, and checks both bodies against the description. */
  async function check(daemon, method, path, body) {
    const url = path.startsWith("/") ? path : `/api/v1/${path}`;
    const matches = (route) =>
      new RegExp(`^${route.replace(/{\w+}/g, "[^/]+")}$`).test(url.split("?")[0]);
    const route = Object.keys(description.paths).find(matches);
    const operation = description.paths[route][method.toLowerCase()];
    if (body)
      validate(
        operation.requestBody.content["application/json"].schema,
        body,
        `the body for ${url}`,
      );
    const headers = { authorization: `Bearer ${token}` };
    const reply = await fetch(daemon.url + url, { method, headers, body: JSON.stringify(body) });
    const type = reply.headers.get("content-type").split(";")[0];
    const content = operation.responses[reply.ok ? "2XX" : "default"].content[type];
    assert.ok(content, `${url} gave ${type}`);
    if (reply.ok) answered.add(`${method.toLowerCase()} ${route}`);
    if (!type.endsWith("json")) return reply.body.cancel();
    const value = await reply.json();
    validate(content.schema, value, `the reply of ${method} ${url}`);
    return value;
  }

  it("describes what the sample lab says about each of its things", async () => {
    const get = (path) => check(sample, "GET", path);
    for (const path of [
      "status",
      "bot",
      "comments",
      "flakes?days=2",
      "events",
      "openapi.json",
      "search?q=AMDGPU",
      "/healthz",
      "/readyz",
      "/metrics",
    ])
      await get(path);
    for (const { id, verdict } of (await get("incidents?recent=5")).items) {
      for (const part of ["grid", "failures"]) await get(`incidents/${id}/${part}`);
      const [{ builder, number, steps }] = (await get(`incidents/${id}`)).builds;
      const log = `/steps/${steps.at(-1).name}/log`;
      for (const part of ["", "/failures", log, `${log}/lines`, `${log}/matches?q=e`])
        await get(`builds/${builder}/${number}${part}`);
      for (const { commit, pr } of verdict.suspects.slice(0, 1))
        for (const path of [
          `commits/${commit}`,
          `pulls/${pr}`,
          `search?q=${commit}`,
          `search?q=${pr}`,
        ])
          await get(path);
    }
    for (const { name } of (await get("builders?recent=5")).items)
      for (const part of ["", "/builds", "/history", "/feed"]) await get(`builders/${name}${part}`);
    for (const { name } of (await get("areas")).items)
      for (const part of ["", "/feed"]) await get(`areas/${name}${part}`);
    assert.equal((await get("incidents/99")).status, 404);
  });

  it("describes writes, open pull requests, the bot and bisection", async () => {
    const lab = await BotLab.create();
    lab.github.setPull(31, { files: [{ filename: "llvm/lib/CodeGen/MIRPrinter.cpp" }] });
    const more =
      '[bisect]\nautomatic = false\n[bisect.runners.here]\nfor = ["*"]\ncommand = ["true"]\n';
    const daemon = await lab.start({ github: { open_pulls: true }, more });
    const call = (...args) => check(daemon, ...args);
    const commit = await lab.breakWith(1, "lane");
    await lab.delivered();
    await until(
      "the index",
      async () => (await daemon.get("areas/mir-serialization")).pulls.length,
    );
    const posted = lab.next("other", commit);
    await call("POST", "builds", posted);
    await call("POST", "triage", { log: brokenBy("lane"), commit });
    const log = `LLVM Buildbot has detected a new failure on builder \`other\` running on \`w\` while building \`llvm\` at step 6 "test".\n\nFull details are available at: ${posted.url}\n\n${brokenBy("lane")}`;
    const parsed = await call("POST", "parse", { log });
    assert.deepEqual(
      [parsed.build, parsed.incidents.map(({ id }) => id)],
      [{ builder: "other", number: 1 }, [1]],
    );
    await call("POST", "incidents/1/bisection");
    await until("a probe", async () => (await call("GET", "incidents/1")).bisection.probes.length);
    await call("DELETE", "incidents/1/bisection");
    await call("POST", "incidents/1/decisions", { action: "reject", commit, author: "A tester" });
    await until("the retraction", async () => (await call("GET", "replies")).items.length);
    await call("POST", "bot/pause", { reason: "A test" });
    for (const path of ["bot/resume", "bot/retry"]) await call("POST", path);
    assert.equal((await call("GET", "pulls/31")).state, "open");
    for (const path of ["status", "comments", "areas/mir-serialization"]) await call("GET", path);
    await lab.stop();
  });

  it("lists no route that was not answered above", () => {
    const listed = Object.entries(description.paths).flatMap(([route, methods]) =>
      Object.keys(methods).map((method) => `${method} ${route}`),
    );
    assert.deepEqual([...answered].sort(), listed.sort());
  });

  it("does not fit a reply with a field too many or too few", async () => {
    const { tip } = await sample.get("status");
    const schema = { $ref: "#/components/schemas/Commit" };
    assert.throws(() => validate(schema, { ...tip, more: 1 }, "it"), /unevaluated/);
    assert.throws(() => validate(schema, { ...tip, title: undefined }, "it"), /required/);
  });

  it("is what the dashboard's types were made from", async () => {
    assert.ok(
      readFileSync(typesFile, "utf8") === (await typesOf(description)),
      "run `npm run types`",
    );
  });
});

it("runs the examples of docs/api.md, and each prints what it is said to", async () => {
  const page = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const script = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join("");
  const repo = newRepository();
  repo.commit("Start (#1)", { "llvm/test/a.ll": "\n" });
  repo.commit("Change the test (#2)", { "llvm/test/a.ll": "; RUN: false\n" });
  const tools = newFolder();
  run("ln", ["-s", program, join(tools, "culprit")]);
  // "#> TEXT" follows a command whose output has TEXT. Here it also ends that command's output.
  const marked = script
    .replaceAll("8020", await freePort())
    .replace(/^#> .*$/gm, "echo; echo '#>'");
  const output = run("bash", ["-c", `trap 'kill $(jobs -p)' EXIT\n${marked}`], {
    cwd: repo.path,
    env: { PATH: `${tools}:${process.env.PATH}`, TMPDIR: tools },
    timeout: 120_000,
  }).split(/^#>$/m);
  const promised = [...script.matchAll(/^#> (.*)$/gm)].map(([, text]) => text);
  assert.ok(promised.length > 5);
  promised.forEach((text, i) => {
    assert.ok(output[i].includes(text), `no ${text} in: ${output[i]}`);
  });
});
