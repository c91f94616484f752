// What stands between the daemon and a Buildbot, such as a proxy, may answer in its place.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { serve } from "./support/culprit.js";
import { until } from "./support/process.js";

async function pollAgainst(answer, check) {
  const paths = [];
  const server = createServer((request, reply) => {
    paths.push(request.url);
    answer(reply);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const daemon = await serve(["--buildbot", `http://127.0.0.1:${server.address().port}/lab/#/`]);
  await until("a request", () => paths.length);
  await check(daemon);
  assert.equal(await daemon.stop(), 0);
  assert.ok(
    paths.every((path) => path.startsWith("/lab/api/v2/builds?")),
    paths.join(),
  );
  server.close();
  server.closeAllConnections();
}

const answers = {
  "a login page": [(reply) => reply.end("<html>Sign in</html>"), /not JSON/],
  "a redirect, which is not followed": [
    (reply) => reply.writeHead(302, { location: "/other" }).end(),
    /redirects/,
  ],
  "an overload": [(reply) => reply.writeHead(503, { "retry-after": 600 }).end(), /status 503/],
  "a reply cut short": [
    (reply) => reply.write('{"builds": [', () => reply.destroy()),
    /partial|receiving/,
  ],
};
for (const [name, [answer, message]] of Object.entries(answers))
  test(`${name} is reported, and the backfill is not taken for done`, () =>
    pollAgainst(answer, async (daemon) => {
      const status = async () => (await daemon.get("status")).buildbot;
      assert.match(await until("the error", async () => (await status()).error), message);
      assert.equal((await status()).backfilling, true);
    }));

test("a request that hangs holds up neither the API nor a stop", () =>
  pollAgainst(
    () => {},
    async (daemon) => assert.equal((await daemon.get("status")).buildbot.error, null),
  ));
