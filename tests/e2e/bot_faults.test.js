// The comment bot on a GitHub that fails, and in a daemon that is killed.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { describe, it } from "node:test";
import { BotLab, breakage, brokenBy } from "./support/bot_lab.js";
import { faults, rateLimit, startGitHub } from "./support/github.js";
import { newFolder, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = newRepository();
const good = repo.commit("Start", { "llvm/lib/IR/Start.cpp": "\n" });
const merged = repo.commit("Merged (#11)", breakage("a"));
const pushed = repo.commit("Pushed", breakage("b"));

async function newLab(options) {
  const lab = await BotLab.create(repo);
  lab.github.merge(11, merged);
  await lab.start(options);
  return lab;
}

/** Breaks both commits, in one build. */
async function breakBoth(lab) {
  await lab.daemon.post("builds", lab.next("x", good));
  await lab.run("x", pushed, brokenBy("a") + brokenBy("b"));
}

/**
 * A comment on a PR and one on a commit, and the first one's retraction, with the Nth call going
 * wrong. Returns how many calls there were.
 */
async function playWithFault(name, nth) {
  const options = {
    github: { retry_seconds: 0.01, timeout_seconds: /timeout/.test(name) ? 0.5 : 60 },
  };
  const lab = await newLab(options);
  const { github } = lab;
  let killed;
  const kill = () => {
    killed = lab.daemon.stop("SIGKILL");
    return "hang";
  };
  const kills = { "kill before the work": kill, "kill after the work": (work) => work() && kill() };
  let struck;
  let reported = false;
  github.fault = (call, count) => {
    if (count !== nth) return undefined;
    struck = call;
    return faults[name] ?? kills[name];
  };
  // The bot calls GitHub only while this waits for it, so a kill cuts no other request short.
  const deliver = async () => {
    await lab.daemon.post("bot/resume", {}).catch(() => {});
    await until("delivery", async () => {
      if (killed) await killed.then(() => lab.start(options));
      killed = undefined;
      const { unsent, problems, github } = await lab.status();
      reported ||= github.last_error !== null;
      if (name === "422" && problems.length > 0) await lab.daemon.post("bot/retry", {});
      return unsent === 0 && problems.length === 0;
    });
  };
  github.gate = breakBoth(lab);
  await github.gate;
  await deliver();
  await lab.daemon.post("bot/pause", {});
  await lab.decide(merged, { action: "reject", commit: merged });
  await deliver();

  const context = `${name} at call ${nth}, ${struck?.method} ${struck?.path}`;
  const recordedTexts = [...(await lab.comments()), ...(await lab.daemon.get("replies")).items];
  const texts = (list) => list.map(({ url, body }) => `${url}\n${body}`).sort();
  assert.deepEqual(texts(github.own), texts(recordedTexts), context);
  assert.deepEqual(
    github.own.map(({ thread }) => `${thread}`).sort(),
    ["11", "11", pushed].sort(),
    context,
  );
  // After a hang-up, libcurl itself repeats what is safe to repeat.
  const unseen = /kill/.test(name) || (/hang-up/.test(name) && struck?.method !== "POST");
  if (struck && !unseen) assert.ok(reported, `the status hides ${context}`);
  await lab.stop();
  return github.calls.length;
}

describe("with the Nth call failing, for every N, GitHub ends up with each text once", async () => {
  const calls = await playWithFault("500", 0);
  for (const name of [...Object.keys(faults), "kill before the work", "kill after the work"])
    it(`${name}, at each of ${calls} calls`, async () => {
      assert.ok(calls >= 10);
      await Promise.all(
        Array.from({ length: calls }, (_, index) => playWithFault(name, index + 1)),
      );
    });
});

describe("a thread that keeps failing", { concurrency: 3 }, () => {
  const problems = async (lab) => (await lab.status()).problems;

  for (const name of ["403", "404", "500", "timeout after the work"])
    it(`with ${name} blocks no other, and shows`, async () => {
      const lab = await newLab({ github: { timeout_seconds: 0.5 } });
      lab.github.fault = ({ path }) => (path.startsWith("issues/11") ? faults[name] : undefined);
      await breakBoth(lab);
      await until("the other comment", () => lab.github.own.length > 0);
      const problem = await until("the problem", async () =>
        (await problems(lab)).find(({ pr }) => pr),
      );
      assert.match(
        problem.error,
        { 403: /403.*pull_requests=write/, 404: /404/, 500: /500/ }[name] ?? /Timeout/,
      );
      assert.match((await lab.commentOn(merged)).error, /issues\/11/);
      lab.github.fault = () => undefined;
      await lab.delivered();
      assert.deepEqual(
        lab.github.own.map(({ thread }) => thread),
        [pushed, 11],
      );
      await lab.stop();
    });

  it("because it is locked gets no second attempt until it is unlocked", async () => {
    const lab = await newLab();
    lab.github.setPull(11, { locked: true });
    await breakBoth(lab);
    await until("three attempts", async () => (await problems(lab))[0].attempts >= 3);
    assert.match((await problems(lab))[0].error, /is locked/);
    assert.equal(lab.github.callsTo(/POST issues/).length, 1);
    lab.github.setPull(11, { locked: false });
    await lab.delivered();
    assert.deepEqual([lab.github.own.length, await problems(lab)], [2, []]);
    await lab.stop();
  });

  it("with 422 is not sent the same text again, but is sent a new one", async () => {
    const lab = await newLab();
    lab.github.fault = ({ method, path }) =>
      `${method} ${path}`.startsWith("POST issues") ? faults[422] : undefined;
    await breakBoth(lab);
    await lab.delivered();
    const [{ error, next_try }] = await problems(lab);
    assert.deepEqual([/422: Validation Failed; No/.test(error), next_try], [true, null]);
    lab.github.fault = () => undefined;
    await lab.show("y", merged, brokenBy("a"));
    await lab.delivered();
    assert.deepEqual(
      lab.github.callsTo(/POST issues/).map(({ status }) => status),
      [422, 201],
    );
    await lab.stop();
  });
});

describe("GitHub's rules", { concurrency: 6 }, () => {
  const firstWrite = (lab, fault) => {
    lab.github.fault = ({ method }) =>
      method === "POST" && lab.github.callsTo(/^POST/).length === 1 ? fault : undefined;
  };

  for (const status of [403, 429])
    it(`a secondary limit with ${status} stops all calls for as long as it says`, async () => {
      const lab = await newLab();
      firstWrite(lab, rateLimit(status, { "retry-after": "1" }));
      await breakBoth(lab);
      await lab.delivered();
      const { calls, own } = lab.github;
      const limited = calls.findIndex((call) => call.status === status);
      assert.ok(calls[limited + 1].time >= calls[limited].time + 1000);
      assert.equal(own.length, 2);
      await lab.stop();
    });

  it("one that says nothing stops them for a minute, across a restart", async () => {
    const lab = await newLab();
    firstWrite(lab, rateLimit(403));
    await breakBoth(lab);
    await until("the limit", async () =>
      /secondary rate limit/.test((await lab.status()).github.error),
    );
    const limited = lab.github.calls.at(-1);
    await lab.start();
    assert.ok((await lab.status()).github.held_until * 1000 >= limited.time + 60_000);
    await lab.stop();
    assert.equal(lab.github.calls.at(-1), limited);
  });

  it("no call is made with the quota used up", async () => {
    const lab = await newLab();
    const reset = Math.floor(Date.now() / 1000) + 3;
    Object.assign(lab.github.quota, { remaining: 2, reset });
    await breakBoth(lab);
    await lab.delivered();
    assert.deepEqual(
      lab.github.calls.filter(({ status }) => status >= 400),
      [],
    );
    assert.ok(lab.github.calls[2].time >= reset * 1000);
    assert.equal(lab.github.own.length, 2);
    await lab.stop();
  });

  it("writes are spaced out", async () => {
    const lab = await newLab({ github: { write_seconds: 1 } });
    await breakBoth(lab);
    await lab.delivered();
    const [first, second] = lab.github.callsTo(/^POST/);
    assert.ok(second.time >= first.time + 1000);
    await lab.stop();
  });

  it("a certificate that nobody vouches for gets no request", async () => {
    const cwd = newFolder();
    const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    execSync(`openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert ${subject}`, {
      cwd,
      stdio: "ignore",
    });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name)));
    const requests = [];
    const server = createServer({ key, cert }, (request, response) => {
      requests.push(request.url);
      response.end();
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const lab = await BotLab.create(repo);
    lab.github.url = `https://127.0.0.1:${server.address().port}`;
    await lab.start();
    await breakBoth(lab);
    const error = await until("the error", async () => (await lab.status()).github.last_error);
    assert.match(error.message, /certificate/);
    await lab.stop();
    server.close();
    assert.deepEqual(requests, []);
  });

  it("a redirect is followed with the same request, on the same host only", async () => {
    const elsewhere = await startGitHub();
    const lab = await newLab();
    lab.github.fault = ({ url, path }) => {
      const host = path === `commits/${pushed}/comments` ? elsewhere.url : "";
      const location = host + url.pathname.replace("/repos/o/r/", "/repositories/7/") + url.search;
      return url.pathname.startsWith("/repos/")
        ? () => ({ status: 301, headers: { location } })
        : undefined;
    };
    await breakBoth(lab);
    await until(
      "both outcomes",
      async () =>
        lab.github.own.length > 0 && /host other than/.test((await lab.status()).problems[0].error),
    );
    assert.deepEqual([lab.github.own[0].thread, elsewhere.calls], [11, []]);
    await lab.stop();
    elsewhere.close();
  });
});
