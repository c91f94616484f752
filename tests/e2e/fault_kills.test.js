// kill -9 at seeded random moments, while the daemon indexes, polls, takes posts, triages and
// comments. Each round starts from an empty data folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { newRandom } from "../lab/random.js";
import { serve, token } from "./support/culprit.js";
import { examine } from "./support/database.js";
import { configFile, long, startFaultLab } from "./support/fault_lab.js";
import { githubToken, startGitHub } from "./support/github.js";
import { newFolder, until } from "./support/process.js";

const wantedKills = long ? 200 : 20;
const mostKillsOfRound = long ? 20 : 10;
const nameOf = ({ builder, number }) => `${builder}/${number}`;

class Round {
  data = newFolder();
  acknowledged = new Set();
  created = [];

  constructor(lab, github) {
    Object.assign(this, { lab, github });
    for (const { pr, commit } of lab.culprits) github.merge(pr, commit);
    this.config = configFile(`poll_seconds = 0.2
      comments.post = true
      [github]
      repo = "o/r"
      api_url = "${github.url}"
      open_pulls = false
      retry_seconds = 0.05
      write_seconds = 0`);
  }

  /** Several clients race to post the same builds, and go on from the first without a reply. */
  async #post(daemon) {
    for (const build of this.lab.posted.filter((one) => !this.acknowledged.has(nameOf(one)))) {
      const reply = await daemon.post("builds", build);
      assert.ok(reply.ok, `${reply.status}`);
      this.acknowledged.add(nameOf(build));
      if (reply.status === 201) this.created.push(nameOf(build));
      await reply.text();
    }
  }

  /** One life of the daemon. Returns it if it finishes the work within `lifetime` milliseconds. */
  async live(lifetime) {
    const { lab, data } = this;
    let killed, timer;
    const onStart = (daemon) => {
      if (lifetime !== undefined)
        timer = setTimeout(() => (killed = daemon.stop("SIGKILL")), lifetime);
    };
    try {
      const daemon = await serve(
        ["--config", this.config, "--repo", lab.repo.path, "--buildbot", lab.buildbot.url],
        { data, onStart, env: { CULPRIT_TOKEN: token, CULPRIT_GITHUB_TOKEN: githubToken } },
      );
      const posts = await Promise.allSettled([1, 2, 3].map(() => this.#post(daemon)));
      for (const { reason } of posts) if (reason) throw reason;
      await until("the end of the work", () => killed !== undefined || lab.isDone(daemon));
      clearTimeout(timer);
      if (!killed) return daemon;
    } catch (error) {
      if (!killed) throw error;
    }
    assert.equal(await killed, null, "it ended before the kill");
  }

  /** Checks what a kill has left, and returns the kinds of work that it cut short. */
  inspect() {
    const [left] = examine(
      this.data,
      `SELECT (SELECT json_group_array(builder || '/' || number) FROM builds) AS builds,
         (SELECT count(*) FROM builds WHERE remote_id) AS polled,
         (SELECT count(*) FROM builds WHERE position) AS placed,
         EXISTS (SELECT 1 FROM build_queue UNION SELECT 1 FROM track_queue) AS queued,
         (SELECT count(*) FROM posts WHERE next_try IS NOT NULL) AS unsent`,
    );
    const stored = new Set(JSON.parse(left?.builds ?? "[]"));
    assert.deepEqual(
      [...this.acknowledged].filter((name) => !stored.has(name)),
      [],
    );
    if (!left) return ["starting"];
    return [
      !left.placed && "indexing",
      left.polled < this.lab.polled.length && "polling",
      this.acknowledged.size < this.lab.posted.length && "posting",
      left.placed && left.queued && "triage",
      left.unsent && "commenting",
    ].filter(Boolean);
  }

  async finish(daemon) {
    const conclusions = await this.lab.conclusions(daemon);
    assert.deepEqual(this.created, [...new Set(this.created)], "a build was created twice");
    const texts = (list) => list.map(({ url, body }) => `${url}\n${body}`).sort();
    const recorded = (await daemon.get("comments")).items.filter(({ url }) => url);
    assert.deepEqual(texts(this.github.own), texts(recorded));
    for (const { pr } of this.lab.culprits.filter(({ open }) => open))
      assert.equal(this.github.own.filter(({ thread }) => thread === pr).length, 1);
    assert.equal(await daemon.stop(), 0);
    this.inspect();
    this.github.close();
    return conclusions;
  }
}

test(`${wantedKills} kills lose nothing, double nothing and change no verdict`, async (t) => {
  const lab = await startFaultLab({ older: 600, posters: 6 });
  const calm = new Round(lab, await startGitHub());
  const expected = await calm.finish(await calm.live());
  assert.deepEqual(expected.comments, lab.rightComments);

  const random = newRandom("kills", process.env.CULPRIT_SEED ?? 1);
  const struck = {};
  let longestLife = 600; // Follows the machine's speed, so that a round's kills span its work.
  for (let kills = 0; kills < wantedKills; ) {
    const round = new Round(lab, await startGitHub());
    const limit = Math.min(wantedKills, kills + mostKillsOfRound);
    let daemon;
    while (!daemon) {
      daemon = await round.live(kills < limit ? random.between(0, longestLife) : undefined);
      if (daemon) break;
      kills++;
      for (const work of round.inspect()) struck[work] = (struck[work] ?? 0) + 1;
    }
    assert.deepEqual(await round.finish(daemon), expected);
    longestLife *= kills < limit ? 0.7 : 1.4;
  }
  t.diagnostic(`kills by the work that was under way: ${JSON.stringify(struck)}`);
  await lab.buildbot.stop();
});
