// The comment bot's life on a GitHub that works: what it posts, where, and when it holds back.

import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { BotLab, breakage, brokenBy } from "./support/bot_lab.js";
import { cli } from "./support/culprit.js";
import { faults, githubToken } from "./support/github.js";
import { newFolder, until, writeFiles } from "./support/process.js";

const scenario = (title, options, body) =>
  it(title, async () => {
    const lab = await BotLab.create();
    if (options) await lab.start(options);
    await body(lab, lab.github);
    await lab.stop();
  });

const threads = (github) => github.own.map(({ thread }) => thread);
const deliveries = async (lab) => (await lab.comments()).map(({ delivery }) => delivery);
const tomorrow = () => Math.floor(Date.now() / 1000) + 86400;

describe("one comment per commit", { concurrency: 3 }, () => {
  scenario(
    "is edited as builders join, and for the revert and the reland",
    {},
    async (lab, github) => {
      const commit = await lab.breakWith(11, "lane");
      await lab.delivered();
      const [posted] = github.own;
      const { body, url, delivery } = await lab.commentOn(commit);
      assert.deepEqual(
        [posted.thread, posted.body, posted.url, delivery],
        [11, body, url, "posted"],
      );
      assert.ok(body.startsWith(`<!-- culprit:${commit} -->\n`));

      await lab.run("lane", lab.land(12, { "mlir/lib/A.cpp": "\n" }), brokenBy("lane"));
      await lab.delivered();
      assert.equal(posted.edits, 0);

      await lab.show("second", commit, brokenBy("lane"));
      await lab.delivered();
      assert.match(posted.body, /on 2 builders/);

      const revert = lab.land(
        13,
        { "llvm/lib/IR/lane.cpp": "\n" },
        'Revert "Change"',
        "Reverts o/r#11",
      );
      await lab.run("lane", revert);
      await lab.delivered();
      assert.match(posted.body, /Resolved: it was reverted by #13/);

      lab.land(
        14,
        { "llvm/lib/IR/lane.cpp": "int b;\n" },
        'Reapply "Change"',
        `This reverts commit ${revert}.`,
      );
      await until("the reland", () => /landed again as #14/.test(posted.body));
      assert.deepEqual(threads(github), [11]);
      assert.equal(github.callsTo(/^PATCH/).length, posted.edits);
    },
  );

  scenario("tells of a fix", {}, async (lab, github) => {
    await lab.breakWith(11, "lane");
    await lab.delivered();
    await lab.run("lane", lab.land(12, { "llvm/lib/IR/lane.cpp": "int a = 0;\n" }));
    await lab.delivered();
    assert.match(github.own[0].body, /Resolved: it was fixed by #12/);
  });

  scenario("is retracted in place, with one reply ever", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    for (const [action, report, reply] of [
      ["reject", /Retracted/, /is retracted/],
      ["confirm", /appears to have broken/, /stands/],
      ["reject", /Retracted/, /is retracted/],
    ]) {
      await lab.delivered();
      await lab.decide(commit, { action, commit });
      await lab.delivered();
      assert.deepEqual(threads(github), [11, 11]);
      assert.match(github.own[0].body, report);
      assert.match(github.own[1].body, reply);
    }
    const writes = github.callsTo(/^P/).map(({ method }) => method);
    assert.deepEqual(writes.slice(0, 3), ["POST", "PATCH", "POST"]);
    const { items } = await lab.daemon.get("replies");
    assert.deepEqual(
      items.map(({ kind, url }) => [kind, url]),
      [["retraction", github.own[1].url]],
    );
  });

  scenario("gets the reply to a retraction made while posting was off", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    await lab.delivered();
    await lab.start({ comments: { post: false } });
    await lab.decide(commit, { action: "reject", commit });
    await lab.waitingFor("off");
    assert.deepEqual(threads(github), [11]);
    await lab.start();
    await lab.delivered();
    assert.deepEqual(threads(github), [11, 11]);
  });

  scenario("gets that reply even if it cannot be edited", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    await lab.delivered();
    github.fault = ({ method }) => (method === "PATCH" ? faults[403] : undefined);
    await lab.decide(commit, { action: "reject", commit });
    assert.match((await until("the reply", () => github.own[1])).body, /is retracted/);
  });

  scenario("gets no reply if it is deleted right after its retraction", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    await lab.delivered();
    const thenDelete = (work) => {
      const reply = work();
      github.comments.length = 0;
      return reply;
    };
    github.fault = ({ method }) => (method === "PATCH" ? thenDelete : undefined);
    await lab.decide(commit, { action: "reject", commit });
    await lab.delivered();
    assert.deepEqual([github.comments, await deliveries(lab)], [[], ["deleted"]]);
  });

  scenario("stays small with 5,000 failing tests", {}, async (lab, github) => {
    const commit = lab.land(11, { "llvm/lib/IR/Printer.cpp": 'print("laneBudget: 0");\n' });
    const failure = (_, index) => {
      const test = `CodeGen/${"long-name-".repeat(20)}${index}.ll`;
      return `FAIL: LLVM :: ${test} (${index + 1} of 5000)
******************** TEST 'LLVM :: ${test}' FAILED ********************
/b/llvm/test/${test}:2:15: error: CHECK-NEXT: is not on the line after the previous match
; CHECK-NEXT: stackSize: 16
              ^
<stdin>:2:1: note: non-matching line after previous match is here
laneBudget: 0
^
********************
`;
    };
    await lab.show("wide", commit, Array.from({ length: 5000 }, failure).join(""));
    await lab.delivered();
    assert.deepEqual(threads(github), [11]);
    assert.match(github.own[0].body, /and 4999 other tests.*<summary>All 5000 failures/s);
    assert.ok(github.own[0].body.length < 12_000);
  });

  scenario("stays deleted", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    await lab.delivered();
    github.comments.length = 0;
    await lab.show("second", commit, brokenBy("lane"));
    await lab.delivered();
    await lab.start();
    await lab.decide(commit, { action: "reject", commit });
    await lab.delivered();
    assert.deepEqual([github.comments, await deliveries(lab)], [[], ["deleted"]]);
  });

  scenario("is found again on any page, but not in a stranger's paste", {}, async (lab, github) => {
    github.pageSize = 2;
    const commit = lab.land(11, breakage("lane"));
    for (const login of ["stranger", null, "stranger", "stranger"])
      github.addComment(11, login, `<!-- culprit:${commit} -->\nQuoted`);
    await lab.show("lane", commit, brokenBy("lane"));
    await lab.delivered();
    lab.data = newFolder();
    await lab.start();
    await lab.show("other", commit, brokenBy("lane"));
    await lab.delivered();
    assert.deepEqual(threads(github), [11]);
    assert.match(github.own[0].body, /`other`/);
  });
});

describe("the place of a comment", { concurrency: 3 }, () => {
  scenario("is the PR that GitHub merged, whatever the title says", {}, async (lab, github) => {
    const land = async (name, title, describe) => {
      const commit = lab.repo.commit(title, breakage(name));
      describe(commit);
      await lab.show(name, commit, brokenBy(name));
      await lab.delivered();
      return commit;
    };
    github.merge(20, lab.good);
    const miscited = await land("a", "A (#20)", (commit) => github.merge(21, commit));
    await land("b", "B", (commit) => github.merge(22, commit));
    const merged = (commit, more) => ({ state: "closed", mergedAs: commit, ...more });
    await land("c", "C", (commit) =>
      github.setPull(23, merged(commit, { hidesMergeCommit: true })),
    );
    await land("d", "D (#24)", (commit) => github.setPull(24, merged(commit, { lags: true })));
    const pushed = await land("e", "E (#25)", (commit) => github.setPull(25, { holds: commit }));
    const unknown = await land("f", "F (#99)", () => {});
    const ported = await land("g", "G", (commit) =>
      github.setPull(26, merged(commit, { base: "release" })),
    );
    assert.deepEqual(threads(github), [21, 22, 23, 24, pushed, unknown, ported]);
    assert.deepEqual(
      (await lab.comments()).map(({ pr }) => pr),
      [21, 22, 23, 24, null, null, null],
    );
    assert.equal((await lab.daemon.get("pulls/21")).commit, miscited);
    assert.equal(github.callsTo(new RegExp(`${pushed}/pulls`)).length, 2);
  });

  scenario(
    "is the commit if the config says so",
    { comments: { on: "commit" } },
    async (lab, github) => {
      const commit = await lab.breakWith(11, "lane");
      await lab.delivered();
      await lab.decide(commit, { action: "reject", commit });
      await lab.delivered();
      assert.deepEqual(threads(github), [commit, commit]);
      assert.match(github.own[0].body, /Retracted/);
    },
  );
});

describe("holding back", { concurrency: 3 }, () => {
  scenario(
    "switching on releases no backlog",
    { comments: { post: false } },
    async (lab, github) => {
      const old = await lab.breakWith(11, "old");
      await until("the PR's check", () => github.calls.length > 0);
      await lab.start();
      await lab.show("second", old, brokenBy("old"));
      await lab.breakWith(12, "fresh");
      await lab.delivered();
      assert.deepEqual([threads(github), await deliveries(lab)], [[12], ["recorded", "posted"]]);

      await lab.daemon.post("bot/pause", {});
      await lab.breakWith(13, "queued");
      await lab.start({ comments: { post: false } });
      await lab.daemon.post("bot/resume", {});
      await lab.start();
      await lab.delivered();
      assert.deepEqual(threads(github), [12]);
    },
  );

  scenario("a build that is a day old", {}, async (lab, github) => {
    await lab.breakWith(11, "lane", { finished_at: tomorrow() - 2 * 86400 });
    await lab.delivered();
    assert.deepEqual([threads(github), await deliveries(lab)], [[], ["expired"]]);
  });

  const capped = { comments: { hourly_cap: 2 } };
  scenario("the hourly cap, but not for edits and retractions", capped, async (lab, github) => {
    const first = await lab.breakWith(11, "a");
    await lab.breakWith(12, "b");
    await lab.breakWith(13, "c");
    await lab.waitingFor("cap");
    await lab.start(capped);
    await lab.decide(first, { action: "reject", commit: first });
    await until("the reply", async () => (await lab.status()).unsent === 1);
    assert.deepEqual(threads(github), [11, 12, 11]);
    assert.equal((await lab.status()).sent_last_hour, 2);
  });

  scenario("a pause, across a restart", {}, async (lab, github) => {
    assert.equal((await lab.daemon.post("bot/pause", {}, {})).status, 401);
    await lab.daemon.post("bot/pause", { reason: "The lab is moving" });
    await lab.breakWith(11, "a");
    await lab.breakWith(12, "b");
    await lab.start();
    await lab.waitingFor("paused");
    assert.equal((await lab.status()).paused.reason, "The lab is moving");
    await lab.run(
      "b",
      lab.land(13, { "llvm/lib/IR/b.cpp": "\n" }, 'Revert "Change"', "Reverts o/r#12"),
    );
    assert.deepEqual(github.callsTo(/^P/), []);
    await lab.daemon.post("bot/resume", {});
    await lab.delivered();
    assert.deepEqual([threads(github), await deliveries(lab)], [[11], ["posted", "dropped"]]);
  });

  scenario("a mute, for all but a retraction", {}, async (lab, github) => {
    const posted = await lab.breakWith(11, "a");
    await lab.delivered();
    await lab.daemon.post("bot/pause", {});
    const queued = await lab.breakWith(12, "b");
    for (const commit of [posted, queued])
      await lab.decide(commit, { action: "mute", until: tomorrow() });
    await lab.daemon.post("bot/resume", {});
    await lab.show("second", posted, brokenBy("a"));
    await lab.waitingFor("muted");
    assert.deepEqual([threads(github), github.own[0].edits], [[11], 0]);
    await lab.decide(posted, { action: "reject", commit: posted });
    await lab.decide(queued, { action: "unmute" });
    await lab.delivered();
    assert.deepEqual(threads(github).sort(), [11, 11, 12]);
  });

  const silenced = { comments: { silent_builders: ["trial-*"] } };
  scenario("silent and staging builders", silenced, async (lab, github) => {
    const commit = await lab.breakWith(11, "a", { tags: ["silent"] });
    await lab.show("tagged", commit, brokenBy("a"), { tags: ["staging"] });
    await lab.show("moved", commit, brokenBy("a"), {
      url: "https://lab.invalid/staging/#/builders/1",
    });
    await lab.show("trial-x", commit, brokenBy("a"));
    assert.deepEqual(await lab.comments(), []);
    await lab.show("production", commit, brokenBy("a"));
    await lab.delivered();
    assert.match(github.own[0].body, /on 1 builder\b.*`production`/s);
  });

  const staging = { tags: ["staging"] };
  scenario(
    "a staging builder's failure beside an old or a green build",
    {},
    async (lab, github) => {
      const old = await lab.breakWith(11, "a", staging);
      await lab.show("late", old, brokenBy("a"), { finished_at: tomorrow() - 3 * 86400 });
      const green = await lab.breakWith(12, "b", staging);
      await lab.show("lenient", green, brokenBy("b"), { result: "warnings" });
      await lab.delivered();
      assert.deepEqual([threads(github), await deliveries(lab)], [[], ["expired"]]);
    },
  );

  scenario("what only silent builders fail or pass", {}, async (lab, github) => {
    const commit = lab.land(11, { ...breakage("lane"), ...breakage("hidden") });
    await lab.show("trial", commit, brokenBy("hidden"), staging);
    await lab.show("production", commit, brokenBy("lane"));
    await lab.run("tagged", commit, undefined, staging);
    await lab.run("moved", commit, undefined, { url: "https://lab.invalid/staging/#/builders/1" });
    await lab.delivered();
    assert.match(github.own[0].body, /broken `lane.cpp` on 1 builder/);
    assert.doesNotMatch(github.own[0].body, /hidden|trial|tagged|moved/);
    await lab.run("production", lab.land(12, { "llvm/lib/IR/lane.cpp": "int a = 0;\n" }));
    await lab.delivered();
    assert.match(github.own[0].body, /Resolved: it was fixed by #12/);
  });

  scenario("the passes of silent builders", {}, async (lab, github) => {
    const commit = await lab.breakWith(11, "lane");
    await lab.run("tagged", commit, undefined, staging);
    await lab.run("moved", commit, undefined, { url: "https://lab.invalid/staging/#/builders/1" });
    await lab.run("production", commit);
    await lab.delivered();
    assert.match(github.own[0].body, /It passes on `production`\./);
  });

  scenario("a rejection that triage is too busy to have seen", {}, async (lab, github) => {
    await lab.daemon.post("bot/pause", {});
    const commit = await lab.breakWith(11, "lane");
    await lab.waitingFor("paused");
    const { incident } = await lab.commentOn(commit);
    const log = Array.from({ length: 4000 }, (_, n) => `FAIL: LLVM :: ${n}.ll (${n} of 4000)\n`);
    await lab.daemon.post("builds", lab.next("wide", commit, log.join("")));
    await lab.daemon.post(`incidents/${incident}/decisions`, { action: "reject", commit });
    await lab.daemon.post("bot/resume", {});
    await lab.daemon.settle();
    await lab.delivered();
    assert.deepEqual([threads(github), await deliveries(lab)], [[], ["dropped"]]);
  });

  const pilot = { comments: { builders: ["amd-*"], areas: ["mir-serialization"] } };
  scenario("what is outside the pilot, even once that is widened", pilot, async (lab, github) => {
    const joined = await lab.breakWith(11, "a");
    const outside = await lab.breakWith(12, "b");
    await lab.breakWith(13, "c", {}, "llvm/lib/CodeGen/MIRParser");
    await lab.delivered();
    assert.deepEqual(await deliveries(lab), ["outside-pilot", "outside-pilot", "posted"]);
    await lab.show("amd-gpu", joined, brokenBy("a"));
    await lab.delivered();
    await lab.start();
    await lab.show("second", outside, brokenBy("b"));
    await lab.delivered();
    assert.deepEqual(threads(github), [13, 11]);
  });
});

describe("a reply to another bot", { concurrency: 3 }, () => {
  const accuse = (github, pr, builder, number, login = "llvm-ci") =>
    github.addComment(
      pr,
      login,
      `LLVM Buildbot has detected a new failure on builder \`${builder}\` running on \`w\` while ` +
        'building `llvm` at step 6 "test".\n\nFull details are available at: ' +
        `https://lab.invalid/buildbot/#/builders/1/builds/${number}\n`,
    );
  const fullDisk = "error: unable to write 'a.o': No space left on device\n";
  const replying = { comments: { reply_to: "llvm-ci" } };

  scenario("clears a PR once, says why, and takes that back", replying, async (lab, github) => {
    github.pageSize = 2;
    await lab.breakWith(11, "lane");
    const unsure = lab.land(12, { "llvm/lib/IR/B.cpp": "int b;\n" });
    await lab.show("vague", unsure, "FAIL: LLVM :: a.ll (1 of 1)\n");
    const innocent = lab.land(13, { "llvm/lib/IR/C.cpp": "int c;\n" });
    await lab.show("disk", innocent, fullDisk);
    await lab.show("other-disk", innocent, fullDisk);
    accuse(github, 11, "lane", 2);
    accuse(github, 12, "vague", 2);
    accuse(github, 13, "unseen", 1, "impostor");
    accuse(github, 13, "disk", 2);
    const reply = await until("the reply", () => github.own.find(({ thread }) => thread === 13));
    assert.match(reply.body, /does not appear to have caused.*`disk`, build 2.*machine's fault/s);

    accuse(github, 13, "other-disk", 2);
    await until("the second build", () => /`other-disk`, build 2.*machine/.test(reply.body));
    accuse(github, 13, "unseen", 1);
    await until("the doubt", () =>
      /no longer.*`unseen`, build 1: \*\*not cleared/s.test(reply.body),
    );
    assert.deepEqual(threads(github), [11, 13]);
  });

  scenario("is dropped if the evidence turns while it waits", replying, async (lab, github) => {
    await lab.daemon.post("bot/pause", {});
    const commit = lab.land(13, { "llvm/lib/IR/C.cpp": "int c;\n" });
    await lab.show("disk", commit, fullDisk);
    accuse(github, 13, "disk", 2);
    const reply = async () => (await lab.daemon.get("replies")).items[0];
    await until("the reply", reply);
    github.fault = ({ path }) => (path === "issues/comments" ? faults[500] : undefined);
    await until("a failed poll", async () => (await lab.status()).github.error);
    const [{ id }] = (await lab.daemon.get("incidents")).items;
    await lab.daemon.post(`incidents/${id}/decisions`, { action: "confirm", commit });
    await lab.daemon.settle();
    await lab.daemon.post("bot/resume", {});
    await lab.delivered();
    assert.equal((await reply()).delivery, "dropped");
  });

  scenario("names the commit that did it", replying, async (lab, github) => {
    const culprit = await lab.breakWith(11, "lane");
    await lab.run("late", lab.good);
    await lab.run("late", lab.land(12, { "mlir/lib/A.cpp": "int a;\n" }), brokenBy("lane"));
    accuse(github, 12, "late", 2);
    const reply = await until("the reply", () => github.own.find(({ thread }) => thread === 12));
    assert.ok(reply.body.includes(`broken by commit ${culprit.slice(0, 10)}`), reply.body);
  });
});

describe("credentials", { concurrency: 3 }, () => {
  const assertHidden = async (lab, secrets) => {
    const files = readdirSync(lab.data).map((name) => readFileSync(join(lab.data, name), "latin1"));
    const seen = [lab.daemon.output, JSON.stringify(await lab.daemon.get("status")), ...files];
    for (const secret of secrets) assert.ok(!seen.some((text) => text.includes(secret)));
  };

  scenario("of a GitHub App are traded for tokens, and renewed", null, async (lab, github) => {
    const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const pem = privateKey.export({ type: "pkcs1", format: "pem" });
    github.app = { id: 1234, publicKey, tokenSeconds: 3600 };
    const private_key_file = join(writeFiles(newFolder(), { key: pem }), "key");
    await lab.start({ github: { app_id: 1234, private_key_file } });
    const commit = await lab.breakWith(11, "lane");
    await lab.delivered();
    assert.deepEqual(
      [github.own[0].login, github.callsTo(/access_tokens/).length],
      ["culprit[bot]", 1],
    );

    const tokens = [...github.tokens.keys()];
    github.tokens.clear();
    await lab.show("second", commit, brokenBy("lane"));
    await lab.delivered();
    assert.equal(github.own[0].edits, 1);
    await assertHidden(lab, [...tokens, ...github.tokens.keys(), pem.split("\n")[2]]);

    github.app.tokenSeconds = 60;
    github.calls.length = 0;
    lab.data = newFolder();
    await lab.start({
      github: { app_id: 1234, installation_id: 55 },
      env: { CULPRIT_GITHUB_APP_KEY: pem },
    });
    await lab.show("third", commit, brokenBy("lane"));
    await lab.delivered();
    assert.deepEqual([threads(github), github.callsTo(/installation$/)], [[11], []]);
    assert.ok(github.callsTo(/access_tokens/).length > 1, "a token about to expire is not used");
  });

  scenario("in a file are read again when refused, and never shown", null, async (lab, github) => {
    const stale = "ghp_stale000000000000000000000000000000";
    const token_file = join(writeFiles(newFolder(), { token: `${stale}\n` }), "token");
    github.fault = (_, count) =>
      (count === 1 && (() => ({ status: 401, body: { message: `Bad ${stale}` } }))) || undefined;
    await lab.start({ github: { token_file } });
    await lab.breakWith(11, "lane");
    await until("the error", async () =>
      /cannot sign in.*401/.test((await lab.status()).github.error),
    );
    writeFileSync(token_file, githubToken);
    await lab.delivered();
    assert.deepEqual([threads(github), (await lab.status()).github.error], [[11], null]);
    await assertHidden(lab, [stale, githubToken]);
  });

  scenario("of another account double no comment", null, async (lab, github) => {
    const token_file = join(writeFiles(newFolder(), { token: githubToken }), "token");
    await lab.start({ github: { token_file } });
    await lab.breakWith(11, "a");
    await lab.delivered();
    github.tokens = new Map([["second-token", "culprit-second"]]);
    writeFileSync(token_file, "second-token");
    github.fault = ({ method }) =>
      method === "POST" && github.own.length === 1 ? faults["502 after the work"] : undefined;
    const commit = await lab.breakWith(12, "b");
    await until("the comment", async () => (await lab.commentOn(commit)).delivery === "posted");
    assert.deepEqual(threads(github), [11, 12]);
  });

  it("that cannot work stop the start, with the cause", async () => {
    const { github } = await BotLab.create();
    for (const [settings, env, message] of [
      ["", {}, /posting needs credentials/],
      ["", { CULPRIT_GITHUB_TOKEN: "hush\nX-Header: hush" }, /must be one word/],
      ['token_file = "hush"', {}, /cannot read the file that 'token_file' names: No such/],
      ["app_id = 1", {}, /needs its private key/],
      ["app_id = 1", { CULPRIT_GITHUB_APP_KEY: "hush" }, /must be an RSA private key/],
    ]) {
      const text = `[comments]\npost = true\n[github]\nrepo = "o/r"\napi_url = "${github.url}"\n${settings}`;
      const cwd = writeFiles(newFolder(), { "a.toml": text });
      const { status, stderr } = cli(["serve", "--config", "a.toml", "--listen", "127.0.0.1:0"], {
        cwd,
        env,
      });
      assert.equal(status, 1);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /hush/);
    }
    github.close();
  });
});
