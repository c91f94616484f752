// Measures bisection beside `git bisect run`; see docs/bisection.md.
// Usage: node tests/bench/bisect/bench.js [dice] [processes] [cases] [speed]
// SEED picks other dice, and TRIALS is the number with real processes.
// CULPRIT_CLONES is the folder of the cases' repositories, as OWNER+NAME.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cli, corpus, program } from "../../e2e/support/culprit.js";
import { numberedRepository } from "../../e2e/support/history.js";
import { newFolder, run } from "../../e2e/support/process.js";
import { newRandom } from "../../lab/random.js";

const seed = Number(process.env.SEED ?? 1);
const folder = newFolder();
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const rates = ([before, after]) => `${100 * before}% / ${100 * after}%`;
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const table = (title, ...heads) => {
  console.log(`\n${title}\n`);
  row(...heads);
  row(...heads.map(() => "---"));
};

/** The rates before and after the culprit, and the most runs that it should take on average. */
const targets = [
  [0, 1, 11],
  [0.15, 1, 20],
  [0, 0.4, 70],
  [0.2, 0.2, 50],
];

function ask(requests) {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const output = run(join(dirname(program), "bisect_trials"), [], { input });
  return output.split("\n").map((line) => JSON.parse(line));
}

function dice() {
  const trials = (before, after, more) =>
    ask([{ task: "dice", commits: 64, trials: 1280, seed, before, after, ...more }])[0];
  table(
    "Simulated, 64 commits, 6,400 trials each",
    "Fails before / after",
    "Right",
    "Runs",
    "Target",
  );
  for (const [before, after, most] of targets) {
    const { right, runs } = trials(before, after, { trials: 6400 });
    row(
      rates([before, after]),
      percent(right),
      runs.toFixed(1),
      `98% in ${most}: ${right >= 0.98 && runs <= most ? "met" : "MISSED"}`,
    );
  }
  table(
    "Simulated, other rates and sizes, 1,280 trials each",
    "Fails before / after",
    "Commits",
    "Right",
    "Wrong blame",
    "Runs",
  );
  for (const [before, after, commits = 64] of [
    [0, 0.8],
    [0, 0.6],
    [0, 0.2],
    [0.05, 1],
    [0.3, 1],
    [0.5, 1],
    [0.1, 0.6],
    [0.2, 0.9],
    [0.05, 0.05],
    [0.35, 0.35],
    [0.6, 0.6],
    [0, 0],
    [1, 1],
    [0, 0.4, 8],
    [0, 1, 640],
    [0, 0.5, 640],
  ]) {
    const { right, blamed_wrongly, runs } = trials(before, after, { commits });
    row(rates([before, after]), commits, percent(right), percent(blamed_wrongly), runs.toFixed(1));
  }
  table(
    "Simulated, 64 commits, 4 jobs, 320 trials each",
    "Fails before / after",
    "Right",
    "Runs",
    "Rounds",
  );
  for (const [before, after] of targets) {
    const { right, runs, rounds } = trials(before, after, { jobs: 4, trials: 320 });
    row(rates([before, after]), percent(right), runs.toFixed(1), rounds.toFixed(1));
  }
}

/** Runs `script` under each tool. It must append a line to "$1/runs". */
const tools = {
  culprit(repo, good, bad, script, options = []) {
    const range = [
      "--repo",
      repo,
      "--good",
      good,
      "--bad",
      bad,
      "--work-dir",
      join(folder, "work"),
    ];
    const result = cli(
      ["bisect", "--json", ...range, ...options, "--", "sh", "-c", script, "sh", folder],
      { timeout: 0 },
    );
    assert.equal(result.status, 0, result.stderr);
    return JSON.parse(result.stdout).commit;
  },
  git(repo, good, bad, script, options = []) {
    const git = (...args) => spawnSync("git", ["bisect", ...args], { cwd: repo, encoding: "utf8" });
    git("start", "--first-parent", ...options, bad, good);
    const { stdout } = git("run", "sh", "-c", script, "sh", folder);
    git("reset");
    return stdout.match(/^(\w{40}) is the first bad commit/m)?.[1] ?? assert.fail(stdout);
  },
};

function counted(bisect) {
  writeFileSync(join(folder, "runs"), "");
  const commit = bisect();
  return { commit, runs: readFileSync(join(folder, "runs")).length };
}

function processes() {
  const trials = Number(process.env.TRIALS ?? 32);
  const { path, commits } = numberedRepository(64);
  const random = newRandom(seed);
  table(
    `Real processes and checkouts, 64 commits, ${trials} trials each`,
    "Fails before / after",
    "culprit is right",
    "Runs",
    "git bisect is right",
    "Runs",
  );
  for (const [before, after] of targets) {
    const results = { culprit: [], git: [] };
    for (let trial = 0; trial < trials; trial++) {
      const culprit = 1 + Math.floor(((trial + 0.5) * 64) / trials);
      const rolls = Array.from({ length: 1000 }, () => random.int(0, 999));
      const script = `set -- "$1" ${rolls.join(" ")}; echo >>"$1/runs"; shift $(wc -c <"$1/runs")
        read n <n; [ $1 -ge $((n >= ${culprit} ? ${1000 * after} : ${1000 * before})) ]`;
      for (const [name, tool] of Object.entries(tools)) {
        const { commit, runs } = counted(() => tool(path, commits[0], commits[64], script));
        results[name].push({
          right: commit === (before === after ? null : commits[culprit]),
          runs,
        });
      }
    }
    row(
      rates([before, after]),
      ...Object.values(results).flatMap((all) => [
        percent(mean(all.map((one) => one.right))),
        mean(all.map((one) => one.runs)).toFixed(1),
      ]),
    );
  }
}

function cases() {
  const [file, clones] = [join(corpus, "culprits/cases.jsonl"), process.env.CULPRIT_CLONES];
  if (!clones || !existsSync(file))
    return console.log(`\nThe real cases are skipped: they need ${file} and CULPRIT_CLONES.`);
  const copies = new Map();
  const all = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const item = JSON.parse(line);
      if (!copies.has(item.repo)) {
        const clone = join(clones, item.repo.replace("/", "+"));
        const source = existsSync(join(clone, "repo")) ? join(clone, "repo") : clone;
        copies.set(item.repo, newFolder());
        run("git", ["clone", "-q", "--shared", "--bare", source, copies.get(item.repo)]);
      }
      const repo = copies.get(item.repo);
      const good = run("git", ["rev-list", "--first-parent", "-501", item.bad], { cwd: repo })
        .split("\n")
        .pop();
      return { ...item, task: "log", repo, good, name: item.repo };
    });
  const scriptOf = ({ culprit }, head) =>
    `echo >>"$1/runs"; ! git merge-base --is-ancestor ${culprit} ${head}`;
  const ours = ask(all);
  const gits = all.map((item) =>
    counted(() =>
      tools.git(item.repo, item.good, item.bad, scriptOf(item, "BISECT_HEAD"), ["--no-checkout"]),
    ),
  );
  table(
    "Real logs over 500 commits, with --log --deterministic; culprit's probes are simulated",
    "Cases",
    "Count",
    "culprit is right",
    "Runs",
    "git bisect is right",
    "Runs",
    "Ratio",
  );
  for (const kind of ["all", "pasted", "test-names-only"]) {
    const picked = [...all.keys()].filter((i) => kind === "all" || all[i].log_is === kind);
    const of = (value) => mean(picked.map(value));
    const [runs, gitRuns] = [of((i) => ours[i].runs), of((i) => gits[i].runs)];
    row(
      kind,
      picked.length,
      percent(of((i) => ours[i].right)),
      runs.toFixed(2),
      percent(of((i) => gits[i].commit === all[i].culprit)),
      gitRuns.toFixed(2),
      (runs / gitRuns).toFixed(2),
    );
  }
  // The smaller repositories, whose checkouts are quick.
  const sample = [...all.keys()].filter((i) =>
    /\/(lld|polly|clang-tools-extra)$/.test(all[i].name),
  );
  const agreeing = sample.filter((i) => {
    const item = all[i];
    writeFileSync(join(folder, "log"), item.log);
    const { commit, runs } = counted(() =>
      tools.culprit(item.repo, item.good, item.bad, scriptOf(item, "HEAD"), [
        "--deterministic",
        "--log",
        join(folder, "log"),
      ]),
    );
    return commit === item.culprit && runs === ours[i].runs;
  });
  console.log(
    `\nThe real command gave the same commit and runs in ${agreeing.length} of ${sample.length} cases.`,
  );
}

function speed() {
  table("The slowest choice of a probe among 10,000 commits", "Jobs", "Milliseconds");
  for (const jobs of [1, 4, 16])
    row(jobs, (1000 * ask([{ task: "time", commits: 10_000, jobs }])[0].seconds).toFixed(1));
}

const parts = { dice, processes, cases, speed };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts))
  (parts[name] ?? assert.fail(`there is no part '${name}'`))();
