// Clients that are slow, greedy or many. Each test has a daemon of its own.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { build, program, serve, token } from "./support/culprit.js";
import { newFolder, run, start, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const mebibyte = 1 << 20;
const authorization = `Bearer ${token}`;
const from = (host) => ({ "x-forwarded-for": `192.0.2.${host}` });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const passes = (bytes) => "PASS: A :: a.ll (1 of 2)\n".repeat(bytes / 25);

function header(method, path, fields = {}) {
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} /api/v1/${path} HTTP/1.1\r\nHost: a\r\n${lines.join("")}\r\n`;
}

/** A connection that has sent `pieces`. Its `text` grows with what it reads. */
async function open(daemon, ...pieces) {
  const socket = connect(new URL(daemon.url).port, "127.0.0.1").setEncoding("latin1");
  daemon.sockets.push(socket);
  const client = { socket, text: "" };
  socket.on("error", () => {});
  socket.on("data", (data) => Object.assign(client, { text: client.text + data }));
  await once(socket, "connect");
  client.ports = [socket.remotePort, socket.localPort];
  for (const piece of pieces) socket.write(piece);
  return client;
}

/** A client that reads the start of its reply, and then nothing. */
async function stalled(daemon, request) {
  const client = await open(daemon, request);
  client.socket.once("data", () => client.socket.pause());
  await until("a reply", () => client.text);
  return client;
}

const statusOf = (client) => Number(client.text.match(/^HTTP\/1.1 (\d+)/)?.[1]);

/** Whether the daemon's end is open. A client that does not read cannot tell. */
function isConnected({ ports }) {
  const ends = ports.map((port) => `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")}`);
  return readFileSync("/proc/net/tcp", "latin1").includes(`${ends.join(" ")} 01 `);
}

async function assertRefused(client, status, detail) {
  await until("a refusal", () => client.text.endsWith("}\n"));
  const [head, body] = client.text.split("\r\n\r\n");
  assert.equal(statusOf(client), status, client.text);
  assert.match(head, /Content-Type: application\/problem\+json/);
  assert.equal(JSON.parse(body).status, status);
  assert.match(JSON.parse(body).detail, detail);
  if (status === 429 || status === 503) assert.match(head, /Retry-After: \d+/);
}

async function assertServes(daemon, number) {
  assert.equal((await daemon.request("status")).status, 200);
  assert.equal((await daemon.post("builds", build("other", number, ""))).status, 201);
}

function withDaemon(name, test, launch = serve) {
  it(name, async (context) => {
    const daemon = await launch();
    daemon.sockets = [];
    try {
      await test(daemon, context);
      assert.equal(await daemon.stop(), 0, daemon.output);
    } finally {
      for (const socket of daemon.sockets) socket.destroy();
    }
  });
}

describe("slow clients", { concurrency: true }, () => {
  withDaemon("cannot trickle a header or a body", async (daemon) => {
    const slowHeader = await open(daemon, "GET /api/v1/status HTTP/1.1\r\nX: ");
    const slowBodies = [
      await open(daemon, header("POST", "parse", { "content-length": 99_999 })),
      await open(daemon, header("POST", "builds", { "content-length": 99_999, authorization })),
    ];
    const drip = setInterval(() => {
      for (const { socket } of [slowHeader, ...slowBodies]) socket.write("x");
    }, 200).unref();
    await assertServes(daemon, 1);
    await assertRefused(slowHeader, 408, /header did not arrive/);
    for (const client of slowBodies) await assertRefused(client, 408, /body came too slowly/);
    clearInterval(drip);
  });

  withDaemon("cannot sit on large replies, nor keep others from theirs", async (daemon) => {
    const log = passes(20 * mebibyte);
    await daemon.submit(build("b", 1, "", log));
    const path = "builds/b/1/steps/test/log";
    const hogs = [];
    while (hogs.length < 2) hogs.push(await stalled(daemon, header("GET", path, from(1))));
    assert.deepEqual(hogs.map(statusOf), [200, 200]);
    await assertRefused(await open(daemon, header("GET", path, from(1))), 503, /large bodies/);
    assert.equal((await daemon.request(`${path}?limit=500000`, { headers: from(1) })).status, 200);
    const headers = { ...from(2), "accept-encoding": "identity" };
    assert.ok((await (await daemon.request(path, { headers })).text()) === log);
    assert.ok(!hogs.every(isConnected), "one made room");
    await until("the other to be dropped", () => !hogs.some(isConnected));
  });

  withDaemon("lose a stream that they do not read, while others keep theirs", async (daemon) => {
    const deaf = await stalled(daemon, header("GET", "events"));
    const listener = await open(daemon, header("GET", "events"));
    assert.ok(isConnected(deaf));
    // Quotes double in an event, so these fill the buffers on the way.
    const name = '"'.repeat(255);
    for (let n = 0; n < 1600; n += 16)
      await Promise.all(
        times(16, async (i) => (await daemon.post("builds", build(name, n + i, ""))).text()),
      );
    await until("the stream to be dropped", () => !isConnected(deaf));
    assert.equal(listener.text.split("event: build").length - 1, 1600);
    assert.ok(isConnected(listener));
  });
});

describe("greedy clients", () => {
  withDaemon("lose their idlest connections, and nobody else does", async (daemon) => {
    const patient = await stalled(daemon, header("GET", "status", from(2)));
    const flood = [];
    while (flood.length < 1050) {
      flood.push(await open(daemon, header("GET", "status", from(1))));
      await once(flood.at(-1).socket, "data");
    }
    assert.deepEqual([flood[0], flood.at(-1), patient].map(isConnected), [false, true, true]);
    await assertServes(daemon, 1);
  });

  withDaemon("cannot use up the descriptors", async (daemon, context) => {
    if (readFileSync(`/proc/${daemon.pid}/maps`, "utf8").includes("libubsan"))
      return context.skip("UBSan needs a pipe of its own to check a virtual call");
    await assertServes(daemon, 1);
    run("prlimit", ["--pid", `${daemon.pid}`, "--nofile=64"]);
    const flood = await Promise.all(times(100, () => open(daemon)));
    const newcomer = await open(daemon, header("GET", "status"));
    assert.equal(await until("its reply", () => statusOf(newcomer)), 200);
    await assertRefused(flood.find(statusOf), 503, /too many connections/);
  });

  withDaemon("give up a stream for another client", async (daemon) => {
    const events = (host) => stalled(daemon, header("GET", "events", from(host)));
    const streams = await Promise.all(times(500, () => events(1)));
    assert.ok(streams.every((stream) => statusOf(stream) === 200));
    await assertRefused(await events(1), 503, /following events/);
    assert.equal(statusOf(await events(2)), 200);
  });

  withDaemon("share one budget for posted logs", async (daemon) => {
    const log = passes(20 * mebibyte);
    const unfinished = header("POST", "parse", { "content-length": 32 * mebibyte, ...from(1) });
    const hogs = await Promise.all(times(5, () => open(daemon, unfinished, log)));
    await until("three refusals", () => hogs.filter(statusOf).length >= 3);
    await assertRefused(hogs.find(statusOf), 503, /large bodies/);
    assert.equal((await daemon.post("parse", { log }, from(2))).status, 200);
    assert.equal((await daemon.post("builds", build("b", 1, "", log))).status, 201);
  });

  withDaemon(
    "wait for memory if they have the token, and hold up no small build",
    async (daemon) => {
      const fields = { "content-length": 100 * mebibyte, authorization, expect: "100-continue" };
      const first = await stalled(daemon, header("POST", "builds", fields));
      const second = await open(daemon, header("POST", "builds", fields));
      const body = JSON.stringify(build("b", 1, "", passes(2 * mebibyte)));
      const chunked = await open(
        daemon,
        header("POST", "builds", { "transfer-encoding": "chunked", authorization }),
        `${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`,
      );
      await assertServes(daemon, 1);
      assert.deepEqual([statusOf(first), second.text], [100, ""]);
      first.socket.destroy();
      assert.equal(await until("its turn", () => statusOf(second)), 100);
      second.socket.destroy();
      assert.equal(await until("the third", () => statusOf(chunked)), 201);
    },
  );

  withDaemon("are told to post fewer logs, while others go on", async (daemon) => {
    const fields = { "content-length": 11, connection: "close", ...from(1) };
    const post = async () => {
      const client = await open(daemon, `${header("POST", "parse", fields)}{"log":"a"}`);
      await once(client.socket, "close");
      return client;
    };
    for (let n = 0; n < 500; n += 50)
      for (const client of await Promise.all(times(50, post))) assert.equal(statusOf(client), 200);
    const refused = await until("a refusal", async () =>
      (await Promise.all(times(50, post))).find((client) => statusOf(client) !== 200),
    );
    await assertRefused(refused, 429, /a second/);
    assert.equal((await daemon.post("parse", { log: "a" }, from(2))).status, 200);
    await assertServes(daemon, 1);
  });
});

describe("a request", () => {
  withDaemon("is refused on its header alone", async (daemon) => {
    const post = (path, fields) => open(daemon, header("POST", path, fields));
    const long = { "content-length": 100 * mebibyte, expect: "100-continue" };
    const nearMisses = [token.slice(0, -1), `${token}x`, `${token.slice(0, -1)}x`, ""];
    await assertRefused(await post("builds", long), 401, /Bearer/);
    for (const miss of nearMisses)
      await assertRefused(
        await post("builds", { ...long, authorization: `Bearer ${miss}` }),
        401,
        /Bearer/,
      );
    await assertRefused(await post("triage", long), 413, /33554432 bytes/);
    await assertRefused(
      await post("builds", { "content-length": 1024 * mebibyte, authorization }),
      413,
      /larger than/,
    );
    await assertRefused(await post("parse", { "transfer-encoding": "gzip" }), 501, /chunked/);
    const crowded = Object.fromEntries(times(3000, (i) => [`x${i}`, 1]));
    await assertRefused(await post("parse", crowded), 431, /16 KiB/);
    const endless = await post("parse", { "transfer-encoding": "chunked" });
    endless.socket.write(`1;${"x".repeat(20_000)}`);
    await assertRefused(endless, 431, /chunk's header/);
  });

  withDaemon("cannot grow once it is inside", async (daemon) => {
    const post = (body, fields) =>
      open(daemon, header("POST", "parse", { "content-length": body.length, ...fields }), body);
    const bomb = gzipSync(Buffer.alloc(40 * mebibyte, " "));
    await assertRefused(await post(bomb, { "content-encoding": "gzip" }), 415, /compressed/);
    await assertRefused(await post(bomb), 400, /not acceptable JSON/);
    await assertRefused(await post("[".repeat(mebibyte)), 400, /nests/);
    await assertRefused(await post(`[${"{},".repeat(mebibyte)}1]`), 400, /more than 50000 values/);
    await assertRefused(
      await post(`{"${"x".repeat(9 * mebibyte)}":1}`),
      400,
      /besides its strings/,
    );
  });

  withDaemon("cannot put the lab's clock ahead", async (daemon) => {
    const now = Math.floor(Date.now() / 1000);
    for (const name of ["finished_at", "started_at"])
      for (const time of [now * 1000, now + 30 * 86_400]) {
        const reply = await daemon.post("builds", { ...build("b", 1, ""), [name]: time });
        assert.equal(reply.status, 400);
        assert.match((await reply.json()).detail, new RegExp(`'${name}' must be in Unix seconds`));
      }
    await daemon.submit({ ...build("b", 1, ""), finished_at: now + 3600 });
  });

  const repo = newRepository();
  withDaemon(
    "gets only so much triage",
    async (daemon) => {
      const commit = (n) =>
        `commit refs/heads/main\ncommitter T <t@example.org> ${n} +0000\ndata 0\n`;
      run("git", ["fast-import"], { cwd: repo.path, input: times(1002, commit).join("\n") });
      const failures = (count) => times(count, (i) => `FAIL: LLVM :: t${i}.ll (1 of 1)\n`).join("");
      const triage = async (count, range) =>
        (await daemon.post("triage", { log: failures(count), bad: "HEAD", ...range }, {})).json();
      const long = await triage(60, { good: "HEAD~1000" });
      assert.deepEqual([long.verdict.range_size, long.failures.length], [1000, 50]);
      assert.match((await triage(1, { good: "HEAD~1001" })).verdict.reason, /nearest 1000 /);
      const many = await triage(1500, { good: "HEAD^" });
      assert.deepEqual([many.failures.length, many.truncated], [1000, true]);
    },
    () => serve(["--repo", repo.path]),
  );
});

it("listens on loopback unless told otherwise", async () => {
  const daemon = start(program, ["serve", "--data", newFolder()]);
  await until("its address", () => daemon.output.includes("serving") || !daemon.running());
  // The port may be taken, and then the error has the address.
  assert.match(daemon.output, /(serving at http:\/\/|cannot listen on )127\.0\.0\.1:8020\b/);
  await daemon.stop();
});
