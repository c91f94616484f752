// Probes, metrics, the log, and stopping.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { BotLab, breakage, brokenBy } from "./support/bot_lab.js";
import { build, program, serve } from "./support/culprit.js";
import { startGitHost } from "./support/git_host.js";
import { configFile, metrics, readiness } from "./support/operator.js";
import { newFolder, run, start, until } from "./support/process.js";
import { newRepository } from "./support/repository.js";

/** Takes requests, and answers none. */
async function startSilentServer() {
  const server = createServer().listen(0, "127.0.0.1").unref();
  server.on("connection", (socket) => socket.unref());
  const asked = once(server, "request");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

test("the metrics count what the API shows", async () => {
  const lab = await BotLab.create();
  const daemon = await lab.start();
  await lab.breakWith(1, "lane");
  await lab.delivered();
  await lab.run("lane", "f".repeat(40));
  const values = await metrics(daemon);
  const expected = {
    builds_total: 3,
    failed_builds_total: 1,
    waiting_builds: 1,
    pending_work: 0,
    set_aside_work: 0,
    ingest_lag_seconds: 0,
    unsent_posts: 0,
    'open_incidents{cause="regression"}': 1,
    'open_incidents{cause="flaky"}': 0,
    'comments{state="blaming"}': 1,
    poll_age_seconds: undefined,
  };
  for (const [name, value] of Object.entries(expected)) assert.equal(values[name], value, name);
  assert.ok(values.log_bytes > 0 && values.database_bytes > values.log_bytes);
  assert.equal(await readiness(daemon), "ready");
  await lab.stop();
});

test("with every source silent it is alive and not ready, its lag grows, and it stops", async () => {
  const [buildbot, github] = [await startSilentServer(), await startSilentServer()];
  const host = Object.assign(await startGitHost(newRepository()), { silent: true });
  const config = configFile(`buildbot = "${buildbot.url}"
    [clone]
    url = "${host.url}"
    [github]
    repo = "o/r"
    api_url = "${github.url}"`);
  const daemon = await serve(["--config", config], { env: { CULPRIT_GITHUB_TOKEN: "t" } });
  await Promise.all([buildbot.asked, github.asked, until("git", () => host.fetches)]);
  assert.equal(await (await fetch(`${daemon.url}/healthz`)).text(), "ok\n");
  assert.match(await readiness(daemon), /not been cloned/);
  const values = await until("the lag", async () => {
    const now = await metrics(daemon);
    return now.ingest_lag_seconds >= 2 && now;
  });
  assert.ok(values.poll_age_seconds >= 2 && values.fetch_age_seconds >= 2);
  const manual = readFileSync(new URL("../../docs/running.md", import.meta.url), "utf8");
  for (const name of Object.keys(values))
    assert.ok(manual.includes(`\`${name.split("{")[0]}`), `${name} is not documented`);
  assert.equal(await daemon.stop(), 0);
  assert.doesNotMatch(daemon.output, /"level":"(error|warning)"/);
});

test("it is not ready until the Buildbot's history is read", async () => {
  const daemon = await serve(["--buildbot", (await startSilentServer()).url]);
  assert.match(await readiness(daemon), /Buildbot's recent history/);
  assert.equal(await daemon.stop("SIGINT"), 0);
});

test("a stop does not wait for a task that cannot end, and loses no build", async () => {
  const repo = newRepository();
  const good = repo.commit("Start");
  const data = newFolder();
  let daemon = await serve(["--repo", repo.path], { data });
  await daemon.submit(build("b", 1, good));
  // Reading a pipe that nobody writes to hangs, as reading from a dead file server does.
  const bad = repo.git("commit-tree", "-p", good, "-m", "Break", `${good}^{tree}`);
  const object = join(repo.path, ".git/objects", bad.slice(0, 2), bad.slice(2));
  run("mv", [object, `${object}.real`]);
  run("mkfifo", [object]);
  run("sh", ["-c", `echo ${bad} > .git/next && mv .git/next .git/refs/heads/main`], {
    cwd: repo.path,
  });
  assert.equal((await daemon.post("builds", build("b", 2, bad))).status, 201);
  assert.ok((await metrics(daemon)).ingest_lag_seconds > 86400);
  assert.equal(await daemon.stop(), 0);
  assert.match(daemon.output, /leaving a long task unfinished/);

  run("mv", [`${object}.real`, object]);
  daemon = await serve(["--repo", repo.path], { data });
  await daemon.settle();
  assert.equal((await daemon.get("builds/b/2")).placement, "placed");
  await daemon.stop();
});

test("each message is one line: JSON in a pipe, and plain text on a terminal", async () => {
  const name = 'a"\n{"level":"error"}\u001b[2J\u202e';
  const repo = newRepository();
  repo.commit("Start", breakage("lane"));
  const path = join(newFolder(), name);
  run("mv", [repo.path, path]);

  const daemon = await serve(["--repo", path]);
  await daemon.submit(build("b", 1, "", brokenBy("lane")));
  await daemon.stop();
  const lines = daemon.output.trim().split("\n");
  assert.ok(lines.every((line) => /^[ -~]+$/.test(line)));
  const entries = lines.filter((line) => !line.startsWith("culprit is")).map(JSON.parse);
  assert.deepEqual(
    entries.map(({ level, message }) => [level, message]),
    [
      ["info", `following the branch 'main' of ${path}`],
      ["info", "stopping"],
    ],
  );
  assert.ok(entries.every(({ time }) => /^[\d-]{10}T[\d:]{8}Z$/.test(time)));

  const script = 'exec "$PROGRAM" serve --repo "$REPO" --data "$DATA" --listen 127.0.0.1:0';
  const terminal = start("script", ["-qec", script, "/dev/null"], {
    env: { ...process.env, PROGRAM: program, REPO: path, DATA: newFolder() },
  });
  await until("the line", () => /following.*\r\n/.test(terminal.output));
  assert.match(terminal.output, /\d\d:\d\d info: following .*a" {"level":"error"}\ufffd\[2J\ufffd/);
  await terminal.stop();
});
