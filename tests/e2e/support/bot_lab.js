// A repository, a fake GitHub and a daemon that is configured for both.

import assert from "node:assert/strict";
import { join } from "node:path";
import { build, serve, token } from "./culprit.js";
import { githubToken, startGitHub } from "./github.js";
import { newFolder, until, writeFiles } from "./process.js";
import { newRepository } from "./repository.js";

const table = (name, values) =>
  `[${name}]\n${Object.entries(values)
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
    .join("")}`;

/** A compile error that names what `breakage(name)` adds. */
export const brokenBy = (name, folder = "llvm/lib/IR") =>
  `/b/${folder}/${name}.cpp:1:1: error: use of undeclared identifier '${name}Budget'\n`;
export const breakage = (name, folder = "llvm/lib/IR") => ({
  [`${folder}/${name}.cpp`]: `int a = ${name}Budget();\n`,
});

export class BotLab {
  data = newFolder();
  #numbers = new Map();

  static async create(repo) {
    const lab = new BotLab();
    lab.github = await startGitHub();
    lab.repo = repo ?? newRepository();
    lab.good = repo ? undefined : lab.repo.commit("Start", { "llvm/lib/IR/Start.cpp": "\n" });
    return lab;
  }

  /** Starts the daemon, or starts it again on the same data. */
  async start({ github = {}, comments = {}, env = {}, more = "" } = {}) {
    await this.daemon?.stop();
    const times = {
      poll_seconds: 0.05,
      retry_seconds: 0.05,
      write_seconds: 0,
      timeout_seconds: 60,
    };
    const text =
      'public_url = "https://culprit.invalid"\n' +
      table("github", {
        repo: "o/r",
        open_pulls: false,
        ...times,
        ...github,
        api_url: this.github.url,
      }) +
      table("comments", { post: true, ...comments }) +
      more;
    const config = join(writeFiles(newFolder(), { "culprit.toml": text }), "culprit.toml");
    this.daemon = await serve(["--config", config, "--repo", this.repo.path], {
      data: this.data,
      env: { CULPRIT_TOKEN: token, CULPRIT_GITHUB_TOKEN: githubToken, ...env },
    });
    return this.daemon;
  }

  async stop() {
    assert.equal(await this.daemon.stop(), 0, this.daemon.output);
    this.github.close();
  }

  /** Lands a commit as GitHub's button does. */
  land(pr, files, title = "Change", body = "") {
    const commit = this.repo.commit(`${title} (#${pr})\n\n${body}`, files);
    this.github.merge(pr, commit);
    return commit;
  }

  /** The next build of `builder`, finished just now. */
  next(builder, revision, log, fields = {}) {
    const number = (this.#numbers.get(builder) ?? 0) + 1;
    this.#numbers.set(builder, number);
    const finished_at = Math.floor(Date.now() / 1000) - 100 + number;
    const url = `https://lab.invalid/buildbot/#/builders/${encodeURIComponent(builder)}/builds/${number}`;
    return { ...build(builder, number, revision, log), finished_at, url, ...fields };
  }

  run(...args) {
    return this.daemon.submit(this.next(...args));
  }

  /** Lands a PR that breaks a builder of the same `name`, and reports that. */
  async breakWith(pr, name, fields = {}, folder = undefined) {
    const commit = this.land(pr, breakage(name, folder));
    await this.show(name, commit, brokenBy(name, folder), fields);
    return commit;
  }

  /** A pass of the commit's parent, and then a failure of the commit. */
  async show(builder, commit, log, fields = {}) {
    await this.run(builder, this.repo.git("rev-parse", `${commit}^`), undefined, fields);
    await this.run(builder, commit, log, fields);
  }

  async decide(commit, decision) {
    const { incident } = await this.commentOn(commit);
    const reply = await this.daemon.post(`incidents/${incident}/decisions`, decision);
    assert.equal(reply.status, 201, await reply.text());
    await this.daemon.settle();
  }

  status = async () => (await this.daemon.get("status")).bot;
  comments = async () => (await this.daemon.get("comments")).items.reverse();
  commentOn = async (sha) => (await this.comments()).find(({ commit }) => commit === sha);

  /** Waits until GitHub holds all that it is to hold. */
  delivered = () => until("delivery", async () => (await this.status()).unsent === 0);
  waitingFor = (reason) => until(reason, async () => (await this.status()).waiting_for[reason]);
}
