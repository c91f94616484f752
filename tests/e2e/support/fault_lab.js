// One story of breaks, told partly by a real Buildbot and partly by posted builds. The tests of
// faults compare what a disturbed daemon makes of it with what an undisturbed one does.

import { join } from "node:path";
import { breakage, brokenBy } from "./bot_lab.js";
import { startBuildbot } from "./buildbot.js";
import { build } from "./culprit.js";
import { digest } from "./database.js";
import { numberedRepository } from "./history.js";
import { newFolder, until, writeFiles } from "./process.js";

/** Whether to run the long forms of the tests. */
export const long = process.env.CULPRIT_LONG === "1";

export const configFile = (text) => join(writeFiles(newFolder(), { "c.toml": text }), "c.toml");

const breaks = [
  { name: "lane", from: 11, to: 22 },
  { name: "frame", from: 31, to: Infinity },
  { name: "spill", from: 47, to: Infinity },
];
const last = 60;
const errorsAt = (n) =>
  breaks.filter(({ from, to }) => from <= n && n < to).map(({ name }) => brokenBy(name));

/** The Buildbot's logs take two requests, and their last error is in the second. */
function script(n) {
  const errors = errorsAt(n).map((line) => `echo "${line.trim()}"\n`);
  return errors.length ? `${errors.slice(0, -1).join("")}seq 21000\n${errors.at(-1)}exit 1\n` : "";
}

function filesOf(n) {
  const files = {
    "build.sh": script(n),
    [`llvm/lib/IR/Pass${Math.abs(n) % 9}.cpp`]: `int a${n};\n`,
  };
  for (const { name, from, to } of breaks) {
    if (n === from) Object.assign(files, breakage(name));
    if (n === to) files[Object.keys(breakage(name))[0]] = "\n";
  }
  return files;
}

/** `older` commits come before the story. */
export async function startFaultLab({ older = 0, posters = 0 } = {}) {
  const repo = numberedRepository(older + last, (number) => filesOf(number - older));
  const commits = repo.commits.slice(older);
  const buildbot = await startBuildbot({ repository: repo.path, scripts: repo.path });
  const polled = [];
  for (const n of [5, 14, 26, 35, 50, 58]) {
    const { number } = await buildbot.build("scripted", commits[n]);
    polled.push({ builder: "scripted", number });
  }
  const posted = [];
  const start = Math.floor(Date.now() / 1000) - 2 * last;
  for (let n = 1; n <= last; n++)
    for (let builder = n % 3; builder < posters; builder += 3)
      posted.push({
        ...build(`b${builder}`, n, commits[n], errorsAt(n).join("") || undefined),
        finished_at: start + n,
      });
  const culprits = breaks.map(({ from, to }) => ({
    commit: commits[from],
    pr: 100 + older + from,
    open: to > last,
  }));

  /** Whether the daemon has all the builds, and has nothing left to do. */
  async function isDone(daemon) {
    const { builds, pending, buildbot, bot } = await daemon.get("status");
    const unsent = bot?.github ? bot.unsent : 0;
    if (builds < polled.length + posted.length || !buildbot.last_poll || pending || unsent)
      return false;
    // A log that did not come is asked for again later.
    for (const { builder, number } of polled) {
      const { result, steps } = await daemon.get(`builds/${builder}/${number}`);
      if (result === "failure" && steps.length === 0) return false;
    }
    return (await daemon.get("status")).pending === 0;
  }

  /** Leaves out what depends on the order of arrival, such as ids. */
  async function conclusions(daemon) {
    await until("the end of the work", () => isDone(daemon));
    const brief = ({ cause, good, bad, suspects }) => [cause, good, bad, suspects[0]?.commit];
    const builds = {};
    for (const { builder, number } of [...polled, ...posted]) {
      const path = `builds/${builder}/${number}`;
      const { result, revision, steps, failures } = await daemon.get(path);
      const logs = [];
      for (const { name } of steps.filter((step) => step.result === "failure"))
        logs.push(digest(await (await daemon.request(`${path}/steps/${name}/log`)).text()));
      const verdicts = failures.map(({ signature, verdict }) => [signature, ...brief(verdict)]);
      builds[path] = { result, revision, logs, verdicts };
    }
    const incidents = (await daemon.get("incidents")).items
      .map(({ state, verdict, builders }) => [...brief(verdict), state, builders.sort()])
      .sort();
    const comments = (await daemon.get("comments")).items;
    // A break that is over gets a comment only if its end was not yet known.
    const isOver = ({ commit, state }) =>
      state === "resolved" && culprits.some((one) => one.commit === commit && !one.open);
    const blamed = comments.filter((one) => !isOver(one)).map((one) => [one.commit, one.state]);
    const { builds: count, set_aside, waiting } = await daemon.get("status");
    return { count, builds, incidents, comments: blamed.sort(), set_aside, waiting };
  }

  const rightComments = culprits
    .filter(({ open }) => open)
    .map(({ commit }) => [commit, "blaming"])
    .sort();
  return { repo, buildbot, polled, posted, culprits, rightComments, isDone, conclusions };
}
