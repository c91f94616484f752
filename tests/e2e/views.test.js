// The API behind the pages: filters, the grid, search, logs by line, plots, caching and events.

import assert from "node:assert/strict";
import { once } from "node:events";
import { get as httpGet } from "node:http";
import { buffer } from "node:stream/consumers";
import { after, before, describe, it } from "node:test";
import { gunzipSync } from "node:zlib";
import { litLog, syntheticHistory } from "../bench/synthetic.js";
import { build, demo, serve } from "./support/culprit.js";
import { until } from "./support/process.js";

/** fetch() would hide the encoding. */
async function open(url, headers = {}) {
  return (await once(httpGet(url, { headers }), "response"))[0];
}

describe("a break on three builders", () => {
  const { path, commits } = syntheticHistory(30);
  const url = (site, number) => `https://lab.invalid/${site}/#/builders/16/builds/${number}`;
  let daemon;
  const items = async (route, pick) => (await daemon.get(route)).items.map(pick);
  const search = (q) => daemon.get(`search?q=${encodeURIComponent(q)}`);
  before(async () => {
    daemon = await serve(["--repo", path]);
    const log = litLog("laneKey12", 30, 1);
    await daemon.submit({ ...build("slow", 1, commits[2]), tags: ["arm"] });
    await daemon.submit(build("mid", 1, commits[8]));
    await daemon.submit(build("fast", 1, commits[11]));
    await daemon.submit({
      ...build("slow", 2, commits[22], log),
      url: url("buildbot", 2),
      tags: ["arm"],
    });
    await daemon.submit(build("mid", 3, commits[25], log));
    await daemon.submit(build("fast", 4, commits[13], log));
    await daemon.submit(
      build("fast", 5, commits[14], 'a.cpp:1:1: error: expected "100%_\\" here\n'),
    );
    await daemon.submit({ ...build("fast", 6, commits[15]), result: "exception", steps: [] });
    await daemon.submit(build("green", 7, commits[16]));
  });
  after(() => daemon.stop());

  it("pages through a builder's builds", async () => {
    const first = await daemon.get("builders/fast/builds?limit=3");
    const rest = await daemon.get(`builders/fast/builds?limit=3&cursor=${first.next}`);
    assert.deepEqual(
      [first, rest].map((page) => page.items.map(({ number }) => number)),
      [[6, 5, 4], [1]],
    );
    assert.equal(rest.next, null);
  });

  it("has a grid that shows how each builder narrowed the range", async () => {
    const grid = await daemon.get("incidents/1/grid");
    const first = grid.commits.find(({ commit }) => commit === commits[2]).position - 2;
    assert.deepEqual(
      grid.builders.map((b) =>
        b.failing ? [b.name, b.after - first, b.through - first, b.left] : b.name,
      ),
      [["slow", 2, 22, 20], ["mid", 8, 25, 14], ["fast", 11, 13, 2], "green"],
    );
    assert.deepEqual(
      grid.commits.filter((row) => row.in_range).map((row) => [row.commit, row.probability > 0.9]),
      [
        [commits[13], false],
        [commits[12], true],
      ],
    );
    assert.deepEqual(
      grid.builders[2].builds.map(({ outcome }) => outcome),
      ["passed", "failed", "failed-otherwise", "interrupted"],
    );
    const few = await daemon.get("incidents/1/grid?limit=3");
    assert.deepEqual(
      [few.builders.map(({ name }) => name), few.builder_count],
      [["slow", "mid", "fast"], 4],
    );
  });

  it("gives strips, and filters every list", async () => {
    const [{ recent }] = (await daemon.get("incidents?cause=regression&q=test-0&recent=9")).items;
    assert.deepEqual(
      [recent.builder, recent.builds.map(({ outcome }) => outcome)],
      ["slow", ["passed", "failed"]],
    );
    const ids = (query) => items(`incidents?${query}`, ({ id }) => id);
    assert.deepEqual(await ids("q=SOME/TEST-29"), [1]);
    assert.deepEqual(await ids(`q=${encodeURIComponent('"100%_\\"')}`), [2]);
    for (const query of ["q=1%250", "q=test_2", "q=key_line", "muted=true", "since=1800000000"])
      assert.deepEqual(await ids(query), [], query);
    assert.deepEqual(await ids("muted=false&since=1700000300"), [2]);
    assert.deepEqual(await items("builders?tag=arm", ({ name }) => name), ["slow"]);
    assert.deepEqual(
      await items("builders?q=AS&recent=2", ({ recent }) => recent.map(({ number }) => number)),
      [[5, 6]],
    );
    assert.deepEqual(
      await items("comments?state=blaming&delivery=recorded&pr=13", ({ commit }) => commit),
      [commits[12]],
    );
    assert.deepEqual(await items("comments?delivery=posted", ({ commit }) => commit), []);
    for (const route of [
      "incidents?muted=1",
      "incidents?recent=0",
      "comments?state=open",
      "search",
      "flakes?days=91",
    ])
      assert.equal((await daemon.request(route)).status, 400, route);
  });

  it("pages failures in brief, and keeps a build's whole unless asked", async () => {
    const [whole, none] = [
      await daemon.get("builds/slow/2"),
      await daemon.get("builds/slow/2?failures=0"),
    ];
    assert.deepEqual([whole.failures.length, none.failures, none.failure_count], [30, [], 30]);
    for (const owner of ["builds/slow/2", "incidents/1"]) {
      const first = await daemon.get(`${owner}/failures?limit=20`);
      const second = await daemon.get(`${owner}/failures?limit=20&cursor=${first.next}`);
      assert.deepEqual(
        [...first.items, ...second.items].map(({ name }) => name).sort(),
        whole.failures.map(({ test }) => test).sort(),
      );
      assert.equal(second.next, null);
      const [found, ...others] = (await daemon.get(`${owner}/failures?q=test-17.ll`)).items;
      const log = `builds/${found.builder}/${found.number}/steps/${found.step}/log`;
      assert.match(
        (await daemon.get(`${log}/lines?cursor=${found.log_line}`)).items[0].text,
        /test-17.ll:3:15: error/,
      );
      assert.deepEqual(others, []);
    }
    assert.deepEqual((await daemon.get("builds/slow/2/failures?incident=2")).items, []);
  });

  it("finds whatever is typed into the search box", async () => {
    const hash = commits[12];
    for (const q of [hash.slice(0, 9).toUpperCase(), `https://example.org/o/r/commit/${hash}#diff`])
      assert.equal((await search(q)).commit.commit, hash, q);
    for (const q of ["13", "#13", "PR 13", "o/r#13", " https://example.org/o/r/pull/13/files "])
      assert.equal((await search(q)).pull.pr, 13, q);
    for (const q of [
      url("buildbot", 2),
      "lab.invalid/buildbot/#builders/16/builds/2/steps/6/logs/stdio",
      "http://lab.invalid/buildbot/#/builders/slow/builds/2",
    ])
      assert.deepEqual((await search(q)).build, { builder: "slow", number: 2 }, q);
    const staging = await search(url("staging", 2));
    assert.deepEqual([staging.read_as, staging.build], ["build", null]);
    for (const q of [
      "FAIL: LLVM :: Transforms/Some/test-28.ll (7 of 90)",
      "/other/root/x.ll:9:1: error: CHECK-NEXT: is not on the line",
      "laneKey12",
    ])
      assert.deepEqual(
        (await search(q)).incidents.map(({ id }) => id),
        [1],
        q,
      );
    assert.deepEqual((await search("slo")).builders, ["slow"]);
    assert.deepEqual((await search("MIR-")).areas, ["mir-serialization"]);
    assert.deepEqual(
      (await search("change 29")).commits.map(({ commit }) => commit),
      [commits[29]],
    );
  });

  it("reads and searches a log by line, across the frames that it is stored in", async () => {
    const frame = 256 << 10;
    const lines = [
      "a".repeat(frame - 1),
      "",
      `${"b".repeat(frame - 4)}NeEdLe needle`,
      "c".repeat(3 * frame),
    ];
    for (let n = 0; n < 60_000; n++) lines.push(n % 20_000 === 7 ? `é needle ${n}` : `line ${n}`);
    await daemon.submit({
      ...build("long", 1, commits[30]),
      steps: [{ name: "a/b", result: "success", log: lines.join("\n") }],
    });
    const log = "builds/long/1/steps/a%2Fb/log";
    const read = [];
    for (let next = ""; next !== null; ) {
      const page = await daemon.get(`${log}/lines?limit=1000&cursor=${next}`);
      assert.equal(page.line_count, lines.length);
      read.push(...page.items);
      next = page.next;
    }
    assert.deepEqual(
      read.map(({ text }) => text),
      lines.map((line) => line.slice(0, 4000)),
    );
    for (const line of [1, 2, 3, 4, 5, lines.length]) {
      const [one] = (await daemon.get(`${log}/lines?limit=1&cursor=${line}`)).items;
      assert.deepEqual(one, read[line - 1]);
      if (one.clipped)
        assert.ok(
          (await (
            await daemon.request(`${log}?offset=${one.offset}&limit=${one.bytes}`)
          ).text()) === lines[line - 1],
        );
    }
    assert.deepEqual((await daemon.get(`${log}/lines?cursor=99999999`)).items, []);
    assert.deepEqual(await items(`${log}/matches?q=bNEEDLE`, ({ line }) => line), [3]);
    const page = await daemon.get(`${log}/matches?q=needle&limit=2`);
    assert.deepEqual(page.items, [{ line: 3 }, { line: 12 }]);
    assert.deepEqual(
      await items(`${log}/matches?q=needle&cursor=${page.next}`, ({ line }) => line),
      [20_012, 40_012],
    );
  });

  it("gzips what is asked for so, and answers a current ETag with 304", async () => {
    const address = `${daemon.url}/api/v1/builders`;
    const plain = await open(address);
    const packed = await open(address, { "accept-encoding": "br, GZIP;q=0.5" });
    assert.deepEqual(gunzipSync(await buffer(packed)), await buffer(plain));
    assert.equal(packed.headers.vary, "Accept-Encoding");
    const refused = (await open(address, { "accept-encoding": "*, gzip; q=0.0" })).resume();
    assert.equal(refused.headers["content-encoding"], undefined);
    const known = { "if-none-match": `"other", ${plain.headers.etag}` };
    const same = await open(address, known);
    assert.deepEqual(
      [same.statusCode, same.headers.etag, (await buffer(same)).length],
      [304, plain.headers.etag, 0],
    );
    await daemon.submit(build("green", 8, commits[17]));
    assert.equal((await open(address, known)).resume().statusCode, 200);
  });

  it("refuses streams beyond its limit, and frees the place of one that leaves", async () => {
    const events = () => open(`${daemon.url}/api/v1/events`);
    const streams = [];
    while (streams.length < 500) streams.push(await events());
    assert.ok(streams.every(({ statusCode }) => statusCode === 200));
    assert.equal((await events()).resume().statusCode, 503);
    assert.equal((await daemon.request("status")).status, 200);
    for (const stream of streams) stream.destroy();
    await until("a free place", async () => (await events()).destroy().statusCode === 200);
  });

  it("streams events, resumes after the last one heard, and stops with a stream open", async () => {
    const listen = async (headers) => {
      const reply = await open(`${daemon.url}/api/v1/events`, headers);
      const heard = { text: "", reply };
      reply
        .on("error", () => {})
        .on("data", (data) => {
          heard.text += data;
        });
      await until("the first status", () => heard.text.includes("event: status"));
      return heard;
    };
    const first = await listen();
    assert.doesNotMatch(first.text, /event: build/);
    await daemon.submit(build("a: b", 9, commits[29], "FAIL: LLVM :: new.ll (1 of 1)\n"));
    await until("the incident", () => /event: incident\n.*\ndata: .*new\.ll/.test(first.text));
    assert.match(
      first.text,
      /event: build\nid: \S+\ndata: {"builder":"a: b","number":9,"result":"failure"}\n\n/,
    );
    first.reply.destroy();
    await daemon.submit(build("green", 10, commits[18]));
    const second = await listen({
      "last-event-id": [...first.text.matchAll(/^id: (.*)$/gm)].at(-1)[1],
    });
    assert.deepEqual(second.text.match(/"number":\d+/g), ['"number":10']);
    assert.equal((await daemon.request("events?after=soon")).status, 400);
    assert.equal(await daemon.stop(), 0);
  });
});

it("plots add up to the counts beside them", async () => {
  const lab = await demo();
  const sum = (periods, key) => periods.reduce((total, period) => total + period[key], 0);
  for (const { name } of (await lab.get("builders")).items) {
    const { health } = await lab.get(`builders/${name}`);
    for (const [days, count] of [
      [2, 48],
      [7, 28],
      [30, 30],
    ]) {
      const { periods } = await lab.get(`builders/${name}/history?days=${days}`);
      assert.equal(periods.length, count);
      for (const key of ["builds", "failed_builds", "flaky_builds", "machine_faults"])
        assert.equal(sum(periods, key), health[key], `${name} ${key}`);
      assert.ok(periods.every(({ builds, lag_seconds }) => builds > 0 === lag_seconds > 0));
    }
  }
  const [flake] = (await lab.get("flakes?days=7")).items;
  assert.deepEqual(
    [sum(flake.history, "failing_builds"), sum(flake.history, "builds")],
    [3, flake.builds],
  );
  await lab.stop();
});
