// The REST API's contract, its limits, and what it does with bad requests.

import assert from "node:assert/strict";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { after, before, describe, it } from "node:test";
import { build, cli, serve, token } from "./support/culprit.js";
import { newFolder } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const log = "llvm/lib/a.cpp:1:5: error: use of undeclared identifier 'countLanes'\n";
const authorization = `Bearer ${token}`;

async function assertProblem(pending, status, detail) {
  const reply = await pending;
  assert.equal(reply.headers.get("content-type"), "application/problem+json");
  const problem = await reply.json();
  assert.match(problem.detail, detail);
  assert.deepEqual([reply.status, problem.status], [status, status]);
}

describe("the API", () => {
  const repo = newRepository();
  const good = repo.commit("Start (#1)", { "llvm/lib/a.cpp": "void f() {\n}\n" });
  const bad = repo.commit("Count (#2)", { "llvm/lib/a.cpp": "void f() {\n  countLanes();\n}\n" });
  let daemon;
  before(async () => {
    daemon = await serve(["--repo", repo.path]);
    await daemon.submit(build("b", 1, good));
    await daemon.submit(build("b", 2, bad, log));
  });
  after(() => daemon.stop());

  const postText = (body) =>
    daemon.request("builds", { method: "POST", headers: { authorization }, body });
  const exchange = (request) => {
    const { hostname, port } = new URL(daemon.url);
    return text(connect(port, hostname).end(request));
  };

  it("gives a commit and its PR the same standing, files and functions", async () => {
    const commit = await daemon.get(`commits/${bad}`);
    assert.deepEqual(commit.builders, [{ name: "b", standing: "failed-because-of-it", build: 2 }]);
    assert.deepEqual(commit.files, [
      { path: "llvm/lib/a.cpp", status: "modified", functions: ["f"] },
    ]);
    assert.deepEqual(
      commit.incidents.map(({ id }) => id),
      [1],
    );
    assert.deepEqual(await daemon.get("pulls/2"), { ...commit, number: 2 });
  });

  it("keeps the first of a repeated build", async () => {
    assert.equal((await daemon.post("builds", build("b", 2, good))).status, 200);
    assert.equal((await daemon.get("builds/b/2")).result, "failure");
  });

  it("triages a log as the CLI does, and stores nothing", async () => {
    const status = await daemon.get("status");
    const { stdout } = cli(["triage", "--json", "--repo", repo.path, "--commit", bad, "-"], {
      input: log,
    });
    for (const range of [{ commit: bad }, { good, bad }])
      assert.deepEqual(
        await (await daemon.post("triage", { log, ...range }, {})).json(),
        JSON.parse(stdout),
      );
    assert.equal(JSON.parse(stdout).verdict.cause, "regression");
    assert.deepEqual(await daemon.get("status"), status);
    await assertProblem(daemon.post("triage", { log, commit: "nonesuch" }), 400, /names no commit/);
    await assertProblem(daemon.post("triage", { log, commit: ":/Start" }), 400, /'commit' must be/);
    await assertProblem(daemon.post("triage", { log }), 400, /either/);
  });

  it("pages lists with URL-safe cursors, whatever the names", async () => {
    const names = ["a/b c", "b", "c?&%#", "ü"];
    for (const name of names) await daemon.submit(build(name, 3, good));
    const seen = [];
    for (let next = ""; next !== null; ) {
      assert.match(next, /^\w*$/);
      const page = await daemon.get(`builders?limit=1&cursor=${next}`);
      seen.push(...page.items.map(({ name }) => name));
      next = page.next;
    }
    assert.deepEqual(seen, names);
    const { next } = await daemon.get("areas?limit=1");
    assert.equal((await daemon.get(`areas?cursor=${next}`)).items[0].name, "mir-serialization");
    for (const name of names)
      assert.equal((await daemon.get(`builds/${encodeURIComponent(name)}/3`)).builder, name);
  });

  it("filters incidents, and refuses a filter that it does not know", async () => {
    assert.equal((await daemon.get("incidents?cause=regression&builder=b")).items.length, 1);
    assert.equal((await daemon.get("incidents?cause=flaky")).items.length, 0);
    await assertProblem(daemon.request("incidents?state=shut"), 400, /one of open, reverted/);
    await assertProblem(daemon.request("incidents?stat=open"), 400, /unknown parameter 'stat'/);
    await assertProblem(daemon.request("incidents/99"), 404, /no incident 99/);
    await assertProblem(daemon.request("nonesuch"), 404, /no such route/);
    const page = await fetch(`${daemon.url}/nonesuch`);
    assert.deepEqual([page.status, (await page.text()).includes("app.js")], [404, true]);
    await assertProblem(daemon.request("builds/b/4294967298"), 404, /no build 4294967298/);
    await assertProblem(daemon.request("status", { method: "DELETE" }), 405, /only GET/);
  });

  it("refuses writes without the right token, and all writes when none is set", async () => {
    for (const headers of [{}, { authorization: "Bearer wrong" }, { authorization: token }])
      await assertProblem(daemon.post("builds", build("b", 9, bad), headers), 401, /Bearer/);
    const closed = await serve([], { env: { CULPRIT_TOKEN: "" } });
    await assertProblem(
      closed.post("builds", {}, { authorization: "Bearer " }),
      403,
      /CULPRIT_TOKEN/,
    );
    await closed.stop();
  });

  it("names the field at fault", async () => {
    const faults = [
      [{ builder: "" }, /'builder' must be given/],
      [{ steps: undefined, step: [] }, /'step' must be spelt 'steps'/],
      [{ steps: [{ name: "a", result: "failure", logs: "" }] }, /logs' must be spelt 'log'/],
      [{ number: 1.5 }, /'number' must be a whole number/],
      [{ number: "9" }, /'number' must be a number/],
      [{ result: "red" }, /'result' must be one of success/],
      [{ finished_at: Date.now() }, /'finished_at' must be/],
      [{ url: "javascript:alert(1)" }, /'url' must be an http/],
      [{ steps: [{ name: "a", result: "failure", log: 1 }] }, /'steps\[0\]\.log' must be a string/],
    ];
    for (const [change, detail] of faults)
      await assertProblem(daemon.post("builds", { ...build("b", 9, bad), ...change }), 400, detail);
    await assertProblem(daemon.request("builds/b/9"), 404, /no build/);
  });

  it("refuses JSON that the library would mishandle", async () => {
    await assertProblem(
      postText(`{"properties":${"[".repeat(1e5)}${"]".repeat(1e5)}}`),
      400,
      /nests/,
    );
    await assertProblem(postText(Buffer.from('{"builder":"\xff"}', "latin1")), 400, /UTF-8/);
    await assertProblem(postText(`${JSON.stringify(build("b", 9, bad))}\0more`), 400, /NUL/);
    await assertProblem(postText("[]"), 400, /object/);
  });

  it("takes a log beyond Beast's default limit, and serves ranges of it", async () => {
    const long = "PASS: A :: a.ll (1 of 2)\n".repeat(400_000) + log;
    await daemon.submit({ ...build("long", 1, bad, long), number: 4294967297 });
    assert.equal((await daemon.get("builds/long/4294967297")).failures[0].kind, "compile");
    const range = await daemon.request(
      "builds/long/4294967297/steps/test/log?offset=262000&limit=500",
    );
    assert.equal(await range.text(), long.slice(262000, 262500));
  });

  it("answers where Beast alone would stay silent", async () => {
    const post = (headers) => `POST /api/v1/triage HTTP/1.1\r\nHost: a\r\n${headers}\r\n\r\n`;
    assert.match(await exchange(post("Content-Length: 999999999")), /^HTTP\/1.1 413 /);
    assert.match(
      await exchange(`${post("Transfer-Encoding: chunked")}FFFFFFF\r\nx`),
      /^HTTP\/1.1 413 /,
    );
    assert.match(await exchange(post(`X: ${"x".repeat(20_000)}`)), /^HTTP\/1.1 431 /);
    assert.match(await exchange("what\r\n\r\n"), /^HTTP\/1.1 400 /);
    assert.match(
      await exchange(`${post("Content-Length: 2\r\nExpect: 100-continue")}{}`),
      /^HTTP\/1.1 100 Continue\r\n\r\nHTTP\/1.1 400 /,
    );
  });

  it("loses no acknowledged build to kill -9", async () => {
    const data = newFolder();
    const doomed = await serve(["--repo", repo.path], { data });
    const builds = [
      build("b", 1, good),
      ...Array.from({ length: 40 }, (_, i) => build("b", i + 2, bad, log)),
    ];
    for (const one of builds) assert.equal((await doomed.post("builds", one)).status, 201);
    await doomed.stop("SIGKILL");
    const revived = await serve(["--repo", repo.path], { data });
    await revived.settle();
    assert.equal((await revived.get("incidents/1")).by_builder[0].failing_builds, 40);
    assert.deepEqual(
      (await revived.get("comments")).items.map(({ commit }) => commit),
      [bad],
    );
    await revived.stop();
  });
});
