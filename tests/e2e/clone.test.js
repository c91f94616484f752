// The daemon's own clone, from git's HTTP backend on loopback.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { breakage, brokenBy } from "./support/bot_lab.js";
import { audit, browse } from "./support/browser.js";
import { startBuildbot } from "./support/buildbot.js";
import { build, serve, token } from "./support/culprit.js";
import { startGitHost } from "./support/git_host.js";
import { command, configFile, metrics, readiness } from "./support/operator.js";
import { newFolder, run, until, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

async function newRemote(files = {}) {
  const repo = newRepository();
  const good = repo.commit("Start (#1)", { "llvm/lib/IR/Start.cpp": "\n", ...files });
  return { repo, good, host: await startGitHost(repo), data: newFolder() };
}
const bulk = () => ({ "bulk.bin": randomBytes(1 << 20) });
const cloning = (url, more = "fetch_seconds = 0.2") => [
  "--config",
  configFile(`[clone]\nurl = "${url}"\n${more}`),
];
const cloneOf = async (daemon) => (await daemon.get("status")).clone;
const reaches = (daemon, sha) =>
  until("the tip", async () => (await daemon.get("status")).tip.commit === sha);
const errorOf = (daemon) => until("an error", async () => (await cloneOf(daemon)).error);
const filesIn = (folder) => run("find", [folder, "-type", "f"]).split("\n");
const downloads = (data) => filesIn(data).filter((file) => /tmp_pack/.test(file));

/** The command lines of the processes that work in `folder`. */
const processesIn = (folder) =>
  readdirSync("/proc").flatMap((pid) => {
    try {
      const here = statSync(`/proc/${pid}/cwd`).ino === statSync(folder).ino;
      return here ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")] : [];
    } catch {
      return [];
    }
  });

test("deploy/llvm.toml, with a lab on loopback for LLVM's, is all that it takes", async () => {
  const { repo, good, host, data } = await newRemote({
    ...bulk(),
    "llvm/CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(Toy NONE)\n",
    "llvm/test/lit.cfg.py":
      "import lit.formats\nconfig.name = 'LLVM'\nconfig.test_format = lit.formats.ShTest()\nconfig.suffixes = ['.test']\n",
    "llvm/test/frame.test": "# RUN: true\n",
  });
  const bad = repo.commit("Tighten the test (#2)", { "llvm/test/frame.test": "# RUN: false\n" });
  const buildbot = await startBuildbot({ repository: repo.path, scripts: repo.path, gate: "" });
  await buildbot.build("batching", good);
  await buildbot.build("batching", bad);

  const shipped = readFileSync(new URL("../../deploy/llvm.toml", import.meta.url), "utf8");
  assert.match(shipped, /^listen = "127\.0\.0\.1:8020"$/m);
  const text = shipped
    .replace("https://lab.llvm.org/buildbot", buildbot.url)
    .replace("https://github.com/llvm/llvm-project.git", host.url)
    .replace("https://github.com/llvm/llvm-project", "https://git.invalid");
  const settings = text.replace(/^#.*$/gm, "");
  assert.doesNotMatch(settings, /llvm|github/, "only addresses on loopback are left");
  const config = ["--config", configFile(text)];
  const checked = await command(["check", ...config, "--data", data, "--listen", "127.0.0.1:0"]);
  assert.equal(checked.status, 0, checked.output);
  assert.match(checked.output, /^Buildbot: ok: .* finished 2 builds/m);
  assert.deepEqual(readdirSync(data), []);
  for (const [scheduler, status] of [
    ["force-build-scheduler", 0],
    ["force", 1],
  ]) {
    const runner = `[bisect.runners.r]\nfor = ["*"]\nbuilder = "prober"\nscheduler = "${scheduler}"`;
    const options = ["--config", configFile(`${text}\n${runner}`), "--listen", "127.0.0.1:0"];
    assert.equal((await command(["check", ...options, "--data", data])).status, status);
  }

  host.stallAfter = 500_000;
  const daemon = await serve(config, { data });
  await until("both builds", async () => (await daemon.get("status")).waiting === 2);
  await until("progress", async () => /Receiving objects/.test((await cloneOf(daemon)).progress));
  assert.equal((await daemon.get("builds/batching/2")).failures[0].test, "LLVM :: frame.test");
  assert.match(await readiness(daemon), /not been cloned/);
  assert.match(daemon.output, /cloning http\S+: [A-Z]\w+ objects/);
  await browse(daemon.url, async (page) => {
    await page.getByText(/Cloning http\S+ Receiving objects: +\d+%/).waitFor();
    await audit(page);
  });

  host.release();
  const [comment] = await until("the comment", async () => {
    const { items } = await daemon.get("comments");
    return items.length && items;
  });
  assert.deepEqual([comment.commit, comment.delivery], [bad, "recorded"]);
  assert.equal(await readiness(daemon), "ready");
  const ownClone = ["--config", configFile(`data = "${data}"\n[clone]\nurl = "${host.url}"`)];
  const log = join(writeFiles(newFolder(), { log: "FAIL: LLVM :: frame.test (1 of 1)\n" }), "log");
  assert.match((await command(["triage", ...ownClone, "--commit", bad, log])).output, /Tighten/);
  const { cloning, progress, error, last_fetch } = await cloneOf(daemon);
  assert.deepEqual([cloning, progress, error, last_fetch > 0], [false, null, null, true]);
  assert.equal(await daemon.stop(), 0);
  await buildbot.stop();
});

test("a build that waits brings the fetch forward, even from a mirror that lags", async () => {
  const { repo, good, host } = await newRemote();
  const daemon = await serve(cloning(host.url, "fetch_seconds = 86400"));
  await reaches(daemon, good);
  await daemon.submit(build("b", 1, good));
  assert.equal(host.fetches, 1);
  const bad = repo.commit("Break (#2)", breakage("lane"));
  repo.git("update-ref", "refs/heads/main", good);
  await daemon.submit(build("b", 2, bad, brokenBy("lane")));
  await until("two fetches in vain", () => host.fetches >= 3);
  repo.git("update-ref", "refs/heads/main", bad);
  await until("the blame", async () => (await daemon.get("comments")).items[0].commit === bad);
  assert.equal(await daemon.stop(), 0);
});

test("a force push is followed, and its blame retracted", async () => {
  const { repo, good, host } = await newRemote();
  const bad = repo.commit("Break (#2)", breakage("lane"));
  const daemon = await serve(cloning(host.url));
  await reaches(daemon, bad);
  await daemon.submit(build("b", 1, good));
  await daemon.submit(build("b", 2, bad, brokenBy("lane")));
  const state = async () => (await daemon.get("comments")).items[0].state;
  assert.equal(await state(), "blaming");
  repo.git("reset", "-q", "--hard", good);
  await reaches(daemon, repo.commit("Another (#3)"));
  await until("the retraction", async () => (await state()) === "retracted");
  assert.equal(await daemon.stop(), 0);
});

for (const signal of ["SIGTERM", "SIGKILL"])
  test(`${signal} during the clone leaves no git behind, and the next start clones`, async () => {
    const { good, host, data } = await newRemote(bulk());
    host.stallAfter = 500_000;
    const first = await serve(cloning(host.url), { data });
    await until("the download", () => downloads(data).length);
    const clone = join(data, "clone.git");
    assert.ok(processesIn(clone).length > 0);
    assert.equal(await first.stop(signal), signal === "SIGTERM" ? 0 : null);
    assert.doesNotMatch(first.output, /"level":"(error|warning)"/);
    await until("git to end", () => processesIn(clone).length === 0);

    host.release();
    writeFiles(clone, { "refs/heads/main.lock": "", "HEAD.lock": "", "config.lock": "" });
    const second = await serve(cloning(host.url), { data });
    await reaches(second, good);
    assert.deepEqual(downloads(data), []);
    assert.equal(await second.stop(), 0);
  });

test("a remote that is down or hangs is reported once, and tried until it answers", async () => {
  const { repo, good, host } = await newRemote();
  host.down = true;
  const daemon = await serve(cloning(host.url, "fetch_seconds = 0.2\nsilence_seconds = 3"));
  assert.match(await errorOf(daemon), /503/);
  await until("more tries", () => host.fetches > 2);
  assert.equal(daemon.output.match(/"level":"error"/g).length, 1);
  assert.equal((await metrics(daemon)).fetch_failing, 1);
  await browse(daemon.url, (page) => page.getByText(/Cannot fetch http.*503/).waitFor());
  host.down = false;
  await reaches(daemon, good);

  host.silent = true;
  await until("the hang", async () => /silent for 3 s/.test((await cloneOf(daemon)).error));
  assert.equal(await readiness(daemon), "ready");
  host.silent = false;
  await reaches(daemon, repo.commit("Later"));
  await until("no error", async () => (await metrics(daemon)).fetch_failing === 0);
  assert.equal(await daemon.stop(), 0);
});

test("credentials reach the remote, and no log, reply, file or command line", async () => {
  const { good, host, data } = await newRemote(bulk());
  host.credentials = "me:hunter2 $'\"\\@";
  host.stallAfter = 500_000;
  const home = writeFiles(newFolder(), { ".gitconfig": "[credential]\nhelper = store\n" });
  const url = host.url.replace("//", "//me:hunter2%20%24'%22%5C%40@");
  const daemon = await serve(cloning(url), { data, env: { HOME: home } });
  await until("the download", () => downloads(data).length);
  const seen = processesIn(join(data, "clone.git"));
  host.release();
  await reaches(daemon, good);
  host.credentials = "me:another";
  assert.match(await errorOf(daemon), /wants credentials/);
  assert.equal((await cloneOf(daemon)).url, host.url);
  seen.push(JSON.stringify(await daemon.get("status")));
  assert.equal(await daemon.stop(), 0);
  const files = [data, home].flatMap(filesIn).map((file) => readFileSync(file, "latin1"));
  assert.ok(![...seen, daemon.output, ...files].join().includes("hunter2"));
});

test("git asks nobody for a password", async () => {
  const { host } = await newRemote();
  host.credentials = "me:secret";
  const folder = writeFiles(newFolder(), { ask: '#!/bin/sh\ntouch "$0.asked"\n' });
  const ask = join(folder, "ask");
  run("chmod", ["+x", ask]);
  const env = { GIT_ASKPASS: ask, SSH_ASKPASS: ask, GIT_TERMINAL_PROMPT: "1" };
  const daemon = await serve(cloning(host.url), { env });
  assert.match(await errorOf(daemon), /wants credentials/);
  assert.ok(!existsSync(`${ask}.asked`));
  assert.equal(await daemon.stop(), 0);
});

test("many fetches leave few packs, and the large one is not rewritten", async () => {
  const many = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`f/${i}`, `${i}`]));
  const { repo, good, data } = await newRemote(many);
  const daemon = await serve(cloning(repo.path, "fetch_seconds = 0.1"), { data });
  await reaches(daemon, good);
  const packs = () => filesIn(data).filter((file) => file.endsWith(".pack"));
  const [large] = packs();
  for (let i = 0; i < 23; i++) await reaches(daemon, repo.commit(`Change ${i}`, { n: `${i}` }));
  assert.ok(packs().length < 10 && packs().includes(large), packs().join());
  assert.equal(await daemon.stop(), 0);
  assert.doesNotMatch(daemon.output, /"level":"(error|warning)"/);
  run("git", ["--git-dir", join(data, "clone.git"), "fsck", "--full"]);
});

test("a clone that was deleted is made again, and the verdicts stay", async () => {
  const { repo, good, host, data } = await newRemote(bulk());
  const bad = repo.commit("Break (#2)", breakage("lane"));
  let daemon = await serve(cloning(host.url), { data });
  await reaches(daemon, bad);
  await daemon.submit(build("b", 1, good));
  await daemon.submit(build("b", 2, bad, brokenBy("lane")));
  await daemon.stop();
  rmSync(join(data, "clone.git"), { recursive: true });
  host.stallAfter = 500_000;
  daemon = await serve(cloning(host.url), { data });
  await daemon.post("builds", build("b", 3, bad, brokenBy("lane")));
  await until("the download", () => downloads(data).length);
  host.release();
  await until("the verdict", async () => (await daemon.get("incidents/1")).builds.length === 2);
  await daemon.settle();
  assert.deepEqual((await daemon.get("status")).set_aside, []);
  assert.equal((await daemon.get("comments")).items[0].state, "blaming");
  assert.equal(await daemon.stop(), 0);
});

test("a repository of the user's is never fetched into", async () => {
  const { repo, good, host } = await newRemote();
  const own = join(newFolder(), "own.git");
  repo.git("clone", "-q", "--bare", repo.path, own);
  repo.commit("Later");
  const contents = () => filesIn(own).map((file) => [file, statSync(file).mtimeMs]);
  const before = contents();

  const env = { CULPRIT_TOKEN: token };
  const daemon = await serve([...cloning(host.url), "--repo", own], { env });
  await reaches(daemon, good);
  await daemon.submit(build("b", 1, repo.git("rev-parse", "HEAD")));
  assert.equal(await cloneOf(daemon), null);
  assert.equal(await daemon.stop(), 0);

  const refused = await command(["serve", ...cloning(host.url, `path = "${own}"`)]);
  assert.match(refused.output, /^error: cannot keep a clone in .*culprit did not make it/);
  assert.deepEqual([refused.status, host.fetches, contents()], [1, 0, before]);
});

test("two daemons do not share a clone", async () => {
  const { host } = await newRemote();
  const config = cloning(host.url, `path = "${newFolder()}"`);
  const daemon = await serve(config);
  await assert.rejects(serve(config), /another culprit is using it/);
  assert.equal(await daemon.stop(), 0);
});
