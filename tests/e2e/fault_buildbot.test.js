// A real Buildbot behind a proxy that spoils its replies. Each case has a daemon of its own, which
// must end with the builds, logs and verdicts of one that was not disturbed.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startRelay } from "./support/buildbot.js";
import { serve } from "./support/culprit.js";
import { configFile, long, startFaultLab } from "./support/fault_lab.js";
import { until } from "./support/process.js";

const half = (body) => body.slice(0, body.length / 2);
const json = (change) => (reply, body) => {
  const value = JSON.parse(body);
  const plural = Object.keys(value).find((key) => key !== "meta");
  reply.end(JSON.stringify({ ...value, [plural]: change(value[plural]) }));
};
const each = (fields) => json((items) => items.map((item) => ({ ...item, ...fields })));

/** Each gets the reply to write, and the body that the Buildbot gave. */
const anywhere = {
  "HTML with status 200": (reply) => reply.end("<html>Sign in</html>"),
  "HTML with status 502": (reply) => reply.writeHead(502).end("<html>Bad Gateway</html>"),
  "a hang-up": (reply) => reply.destroy(),
  "an empty body": (reply) => reply.end(),
  "JSON of another shape": (reply) => reply.end('{"items": []}'),
  "items of another shape": json((items) => items.map(() => ({ id: "1" }))),
  "half of the Content-Length": (reply, body) =>
    reply
      .writeHead(200, { "content-length": body.length })
      .write(half(body), () => reply.destroy()),
  "half of the chunks": (reply, body) => reply.write(half(body), () => reply.destroy()),
  "half, and no length": (reply, body) => reply.socket.end(`HTTP/1.0 200 OK\r\n\r\n${half(body)}`),
};

const requests = {
  builds: /\/builds\?/,
  builders: /\/builders\?/,
  steps: /\/steps\?/,
  logs: /\/logs\?/,
  "a log's first page": /\/contents\?offset=0/,
  "a log's last page": /\/contents\?offset=[^0]/,
};

/** Valid JSON that would lose or falsify something if it were believed. */
const plausible = [
  ["builds", "results as words", each({ results: "failure" })],
  ["builds", "no properties", each({ properties: undefined })],
  ["builds", "the wrong order", json((items) => items.reverse())],
  ["builders", "an empty list", json(() => [])],
  ["steps", "an empty list", json(() => [])],
  ["steps", "no results", each({ results: undefined })],
  ["a log's last page", "an empty list", json(() => [])],
  ["a log's last page", "no text", each({ content: "" })],
  [
    "a log's first page",
    "half of the text",
    json(([chunk]) => [{ ...chunk, content: half(chunk.content) }]),
  ],
];

describe("a Buildbot behind a faulty proxy", { concurrency: 12 }, () => {
  let lab, expected;
  const config = configFile("poll_seconds = 1");
  const launch = (url) => serve(["--config", config, "--repo", lab.repo.path, "--buildbot", url]);
  const buildbotError = async (daemon) => (await daemon.get("status")).buildbot.error;

  before(async () => {
    lab = await startFaultLab();
    const daemon = await launch(lab.buildbot.url);
    expected = await lab.conclusions(daemon);
    assert.deepEqual(expected.comments, lab.rightComments);
    await daemon.stop();
  });
  after(() => lab?.buildbot.stop());

  /** Spoils `count` replies, after letting `skip` of that kind through. */
  async function disturb(request, spoil, { skip = 0, count = 2 } = {}) {
    const relay = await startRelay(lab.buildbot.url);
    let seen = 0;
    relay.struck = 0;
    relay.intercept = ({ url }, reply) => {
      if (!requests[request].test(url) || seen++ < skip || relay.struck >= count) return false;
      relay.struck++;
      fetch(lab.buildbot.url + url).then(async (real) => spoil(reply, await real.text()));
      return true;
    };
    return { relay, daemon: await launch(relay.url) };
  }

  async function assertUnharmed({ relay, daemon }) {
    assert.deepEqual(await lab.conclusions(daemon), expected);
    assert.ok(relay.struck > 0);
    assert.equal(await daemon.stop(), 0);
    relay.down();
  }

  const givesUpOn = (spoil, seconds) => async () => {
    const run = await disturb("builds", spoil, { count: 1 });
    await until("a timeout", () => /Timeout was reached/.test(run.daemon.output), seconds);
    await assertUnharmed(run);
  };
  it(
    "silence is given up on",
    givesUpOn(() => {}, 280),
  );

  const trickle = (reply) => {
    const timer = setInterval(() => reply.write("    "), 200).unref();
    reply.on("close", () => clearInterval(timer));
  };
  const tooLong = !long && "takes five minutes; set CULPRIT_LONG=1";
  it("a reply that never ends is given up on", { skip: tooLong }, givesUpOn(trickle, 500));

  for (const request of ["builds", "a log's last page"])
    it(`SIGTERM ends the wait for ${request}`, async () => {
      const { relay, daemon } = await disturb(request, trickle);
      await until("the request", () => relay.struck);
      await daemon.get("incidents");
      assert.equal(await daemon.stop(), 0);
      assert.doesNotMatch(daemon.output, /cannot read/);
      relay.down();
    });

  it("a slow log is waited for", async () => {
    const late = (reply, body) => setTimeout(() => reply.end(body), 2000);
    await assertUnharmed(await disturb("a log's last page", late));
  });

  it("an outage of the logs alone is reported, and causes no comment", async () => {
    const run = await disturb("a log's last page", anywhere["HTML with status 502"], {
      count: Infinity,
    });
    assert.match(await until("the error", () => buildbotError(run.daemon)), /status 502/);
    assert.deepEqual((await run.daemon.get("comments")).items, []);
    run.relay.intercept = undefined;
    await assertUnharmed(run);
  });

  // The short form takes each fault in a list and in a log, and each request at least once.
  const names = Object.keys(requests);
  const everyPair = Object.entries(anywhere).flatMap(([fault, spoil], index) =>
    (long ? names : [names[index % 4], names[4 + (index % 2)]]).map((name) => [name, fault, spoil]),
  );
  for (const [request, fault, spoil] of [...everyPair, ...plausible])
    it(`${fault}, for ${request}`, async () => {
      // The third red build is the first to show the last break, so the fourth could get its blame.
      const skip = request.startsWith("build") ? 0 : 2;
      await assertUnharmed(await disturb(request, spoil, { skip, count: 1 }));
    });
});
