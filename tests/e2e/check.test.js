// `culprit check`. Its run against a real Buildbot is in clone.test.js.

import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, serve } from "./support/culprit.js";
import { startGitHost } from "./support/git_host.js";
import { faults, githubToken, startGitHub } from "./support/github.js";
import { command, configFile } from "./support/operator.js";
import { freePort, newFolder, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = newRepository();
const commit = repo.commit("Start");
const github = await startGitHub();
after(() => github.close());

const check = (text, env = {}, { data = newFolder(), listen = "127.0.0.1:0" } = {}) =>
  command(["check", "--config", configFile(text), "--data", data, "--listen", listen], {
    CULPRIT_GITHUB_TOKEN: "",
    ...env,
  });
const withGitHub = (more = "") =>
  `[comments]\npost = true\n[github]\nrepo = "o/r"\napi_url = "${github.url}"\n${more}`;

async function assertProblem(pending, message) {
  const { status, output } = await pending;
  assert.match(output, message);
  assert.deepEqual([status, output.match(/error:/g).length], [1, 1], output);
  assert.doesNotMatch(output, /hunter2/);
}

test("a sound setup passes, with GET requests alone, and nothing is made", async () => {
  const data = join(newFolder(), "new/data");
  const env = { CULPRIT_GITHUB_TOKEN: githubToken };
  const { status, output } = await check(`repo = "${repo.path}"\n${withGitHub()}`, env, { data });
  assert.equal(status, 0, output);
  assert.equal(output.match(/: ok: /g).length, 6);
  assert.match(output, /^GitHub: ok: culprit-bot can read o\/r/m);
  assert.match(output, /^GitHub: warning: without public_url/m);
  assert.deepEqual([...new Set(github.calls.map(({ method }) => method))], ["GET"]);
  assert.ok(!existsSync(data));
});

test("it works beside the daemon, and knows what that would refuse", async () => {
  const data = newFolder();
  const daemon = await serve(["--repo", repo.path], { data });
  await daemon.submit(build("b", 1, commit));
  const listen = new URL(daemon.url).host;
  const { status, output } = await check(`repo = "${repo.path}"`, {}, { data, listen });
  assert.equal(status, 0, output);
  assert.match(output, /holds 1 build,/);
  await assertProblem(check("", {}, { data }), /data folder: error: .*made with a repository/);
  await assertProblem(check("", {}, { listen }), /address: error: .*already in use/);
  await daemon.stop();
});

test("a mistake in the config or the data folder is named", async () => {
  await assertProblem(check("[clone]\n\nbrnach = 1"), /c\.toml:3: .*nearest is 'branch'/);
  const runner = '[bisect.runners.a]\nfor = ["*"]\ncommand = ["true"]';
  await assertProblem(check(runner), /config: error: the runner 'a' needs --repo/);
  for (const program of ["no-such-probe", "/no/such/probe"])
    await assertProblem(
      check(`repo = "${repo.path}"\n${runner.replace("true", program)}`),
      /the runner 'a' cannot work: there is no program/,
    );
  assert.equal((await check(`repo = "${repo.path}"\n${runner}`)).status, 0);
  const data = writeFiles(newFolder(), { "culprit.db": "Dear diary,".repeat(100) });
  await assertProblem(check("", {}, { data }), /data folder: error: .*not a database/);
  await assertProblem(check("", {}, { data: join(data, "culprit.db/a") }), /is a file/);
});

test("so is one in the repository or the remote", async () => {
  await assertProblem(check(`repo = "${newFolder()}"`), /repository: error: .*not a git repo/);
  await assertProblem(check(`repo = "${newRepository().path}"`), /has no commit/);
  const host = await startGitHost(repo);
  const remote = `[clone]\nurl = "${host.url.replace("//", "//me:hunter2@")}"\n`;
  await assertProblem(check(`${remote}branch = "trunk"`), /has no branch 'trunk'; correct/);
  await assertProblem(check(remote, { PATH: "/nowhere" }), /repository: error: .*PATH|'env'/);
  host.credentials = "me:another";
  await assertProblem(check(remote), /wants credentials/);
  host.silent = true;
  await assertProblem(check(`${remote}silence_seconds = 0.2`), /was silent/);
});

test("and one in the Buildbot's address", async () => {
  const down = `buildbot = "http://me:hunter2@127.0.0.1:${await freePort()}"`;
  await assertProblem(check(down), /Buildbot: error: cannot read .*connect/);
  const other = await serve();
  await assertProblem(check(`buildbot = "${other.url}"`), /no Buildbot API there/);
  await other.stop();
});

test("and one in GitHub's credentials", async () => {
  await assertProblem(check(withGitHub()), /GitHub: error: posting needs credentials/);
  const wrong = { CULPRIT_GITHUB_TOKEN: "hunter2" };
  await assertProblem(check(withGitHub(), wrong), /Bad credentials; replace the token/);
  github.fault = ({ path }) => (path.startsWith("pulls") ? faults[404] : undefined);
  const env = { CULPRIT_GITHUB_TOKEN: githubToken };
  await assertProblem(check(withGitHub(), env), /Not Found; see that 'repo'/);
  github.fault = () => undefined;
});

test("an App is checked without asking for a token", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  github.app = { id: 1234, publicKey };
  const env = { CULPRIT_GITHUB_APP_KEY: privateKey.export({ type: "pkcs1", format: "pem" }) };
  const app = withGitHub("app_id = 1234\n");
  const { status, output } = await check(app.replace("true", "false"), env);
  assert.equal(status, 0, output);
  assert.match(output, /the App 'culprit' is installed on o\/r/);
  await assertProblem(check(app, env), /grant it 'pull_requests: write'/);
  await assertProblem(check(`${app}installation_id = 1`, env), /has the id 55/);
  await assertProblem(check(withGitHub("app_id = 1"), env), /replace the token, or the App's/);
  assert.deepEqual(github.callsTo(/^POST/), []);
});
