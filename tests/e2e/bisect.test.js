// `culprit bisect`, with real checkouts and processes.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { cli, program } from "./support/culprit.js";
import { numberedRepository } from "./support/history.js";
import { newFolder, run, start, until, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = numberedRepository(40, (number) => ({
  [`llvm/lib/IR/File${number}.cpp`]: number === 23 ? 'print("numSpillLanes");\n' : "int f();\n",
}));
const { commits } = repo;
const cache = newFolder();
const env = { ...process.env, XDG_CACHE_HOME: cache, CULPRIT_TOKEN: "secret" };

const argumentsFor = (script, options, path = repo.path) => [
  ...["bisect", "--repo", path, "--good", commits[0], "--bad", commits[40], ...options],
  ...["--", "sh", "-c", `read n <n; ${script}`],
];
const attempt = (script, ...options) => cli(argumentsFor(script, options), { env });
function bisect(script, ...options) {
  const result = attempt(script, "--json", ...options);
  assert.equal(result.status, 0, result.stderr);
  return JSON.parse(result.stdout);
}
const lines = (file) =>
  existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
const isAlive = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

const failure = `FAIL: LLVM :: Other/a.ll (1 of 1)
******************** TEST 'LLVM :: Other/a.ll' FAILED ********************
Exit Code: 1

Command Output (stderr):
--
/w/llvm/test/Other/a.ll:3:15: error: CHECK-NEXT: is not on the line after the previous match
; CHECK-NEXT: stackSize: 16
              ^
<stdin>:3:1: note: 'next' match was here
stackSize: 16
^
<stdin>:1:8: note: previous match ended here
name: f
       ^
<stdin>:2:1: note: non-matching line after previous match is here
numSpillLanes: 0
^
--

********************
`;
const log = join(writeFiles(newFolder(), { log: failure }), "log");

describe("culprit bisect", () => {
  it("finds a break, shows its progress, and leaves the checkout and the cache as they were", () => {
    writeFiles(repo.path, { n: "edited", untracked: "mine" });
    const snapshot = () => run("find", [repo.path, "-printf", "%p %s %T@\n"]);
    const before = snapshot();
    const { stdout, stderr } = attempt('[ -z "$CULPRIT_TOKEN" ] && [ $n -lt 17 ]');
    assert.match(stdout, new RegExp(`^${commits[17]} is the first bad commit.*\n  Change 17`));
    assert.match(stdout, /It failed in (\d+) of \1 probes with this commit, and in 0 of/);
    assert.match(stderr, /probe 1: \w{10} {2}Change \d+/);
    assert.match(stderr, /suspects: \w{10} \d+%.*; about \d+ runs left/);
    assert.equal(snapshot(), before);
    assert.deepEqual(readdirSync(join(cache, "culprit")), []);
  });

  it("keeps build products between probes, and counts its runs", () => {
    const work = join(newFolder(), "work");
    const answer = bisect("echo $n >>built; [ $n -lt 9 ]", "--deterministic", "--work-dir", work);
    assert.equal(answer.commit, commits[9]);
    assert.equal(lines(join(work, "worktree-1/built")).length, answer.runs);
    assert.ok(answer.runs <= 6);
    assert.match(attempt("true", "--work-dir", repo.path).stderr, /is not empty/);
  });

  it("says when no commit did it", () => {
    const { stdout } = attempt("echo >>runs; [ $(($(wc -l <runs) % 5)) -ne 0 ]");
    assert.match(stdout, /no commit did it; it fails about (15|20)% of the time everywhere/);
    const broken = bisect("no-such-program", "--deterministic");
    assert.deepEqual([broken.commit, broken.answer, broken.candidates], [null, "no-commit", []]);
  });

  it("lists the commits that skips leave", () => {
    const answer = bisect("case $n in 11|12) exit 125;; esac; [ $n -lt 12 ]");
    assert.equal(answer.commit, null);
    assert.deepEqual(answer.candidates.sort(), commits.slice(11, 14).sort());
  });

  it("looks first where the log points, and skips a probe that fails in another way", () => {
    const failFrom = (first) => `[ $n -lt ${first} ] || { cat ${log}; exit 1; }`;
    const answer = bisect(failFrom(23), "--log", log, "--deterministic");
    assert.deepEqual([answer.commit, answer.runs], [commits[23], 2]);
    assert.match(answer.evidence.join(" "), /numSpillLanes/);
    const broken = "if [ $n -ge 15 -a $n -le 25 ]; then echo 'a.cpp:1:2: error: bad'; exit 1; fi";
    const misled = bisect(`${broken}; ${failFrom(31)}`, "--log", log);
    assert.equal(misled.commit, commits[31]);
    assert.ok(misled.skips > 0);
  });

  it("aborts on 128 or more, and refuses what it cannot bisect", () => {
    for (const [result, message] of [
      [attempt("exit 130"), /status 130/],
      [attempt("kill -SEGV $$"), /status 139/],
      [
        cli(
          ["bisect", "--repo", repo.path, "--good", "main~3", "--bad", "main", "--", "./absent"],
          { env },
        ),
        /cannot run '.\/absent'/,
      ],
      [
        cli(["bisect", "--repo", repo.path, "--good", "main", "--bad", "main~3", "--", "true"], {
          env,
        }),
        /must be the older/,
      ],
    ]) {
      assert.deepEqual([result.status, result.stdout], [1, ""]);
      assert.match(result.stderr, message);
    }
  });

  it("runs a script that no commit has, with its words untouched, in a bare or shallow clone", () => {
    const folder = writeFiles(newFolder(), { probe: 'read n <n; [ "$1" = "[a,b]" -a $n -lt 38 ]' });
    chmodSync(join(folder, "probe"), 0o755);
    for (const how of ["--bare", "--depth=9"]) {
      const clone = newFolder();
      run("git", ["clone", "-q", how, `file://${repo.path}`, clone]);
      const range = ["--repo", clone, "--good", "main~8", "--bad", "main"];
      const { stdout, stderr } = cli(["bisect", "--json", ...range, "--", "./probe", "[a,b]"], {
        env,
        cwd: folder,
      });
      assert.equal(JSON.parse(stdout || assert.fail(stderr)).commit, commits[38]);
    }
  });

  it("goes on without a file that the clone lacks, and says so", () => {
    const holed = newRepository();
    const [good, , culprit] = [0, 1, 2, 3].map((n) =>
      holed.commit("Change", { n: `${n}\n`, large: "data" }),
    );
    const blob = holed.git("rev-parse", "HEAD:large");
    rmSync(join(holed.path, ".git/objects", blob.slice(0, 2), blob.slice(2)));
    const range = ["--repo", holed.path, "--good", good, "--bad", "main"];
    const { stdout, stderr } = cli(["bisect", ...range, "--", "grep", "[01]", "n"], { env });
    assert.match(stdout, new RegExp(`^${culprit}`), stderr);
    assert.match(stderr, /without 1 file that the clone lacks, such as large/);
  });

  it("ends a hanging probe's whole process group", async () => {
    const pids = join(newFolder(), "pids");
    const hangAt = (test) => `if [ $n ${test} ]; then sleep 600 & echo $! >>${pids}; wait; fi`;
    const options = ["--deterministic", "--timeout", "1"];
    const answer = bisect(`${hangAt("= 20")}; [ $n -lt 30 ]`, ...options);
    assert.deepEqual([answer.commit, answer.skips], [commits[30], 1]);
    assert.equal(bisect(hangAt("= 40"), ...options, "--timeout-is-bad").commit, commits[40]);
    assert.equal(lines(pids).length, 2);
    await until("the sleepers to end", () => !lines(pids).some(isAlive));
  });

  it("runs probes side by side, and cancels one that has become useless", () => {
    const folder = newFolder();
    // The first probe waits for the third to start, which then hangs.
    const script = `case $n in 30) touch ${folder}/third; sleep 600;; esac
      until [ -e ${folder}/third ]; do sleep 0.05; done; [ $n -lt 4 ]`;
    const { stdout, stderr } = attempt(script, "--deterministic", "--jobs", "3");
    assert.match(stdout, new RegExp(`^${commits[4]}`));
    assert.match(stderr, new RegExp(`${commits[30].slice(0, 10)} is cancelled`));
  });

  for (const signal of ["SIGINT", "SIGKILL"])
    it(`resumes after ${signal}, and repeats no finished probe`, async () => {
      const [runs, pids, gate] = ["runs", "pids", "gate"].map((name) => join(newFolder(), name));
      const script = `if [ $(cat ${runs} | wc -l) = 3 -a ! -e ${gate} ]; then
        sleep 600 & echo $! >${pids}; wait; fi; echo $n >>${runs}; [ $n -lt 27 ]`;
      const first = start(program, argumentsFor(script, ["--deterministic"]), { env });
      const [pid] = await until("the fourth probe", () => lines(pids).length && lines(pids));
      assert.equal(await first.stop(signal), signal === "SIGINT" ? 130 : null);
      await until("its probe to end", () => !isAlive(pid));
      writeFileSync(gate, "");
      const answer = bisect(script, "--deterministic");
      assert.equal(answer.commit, commits[27]);
      assert.equal(answer.runs, lines(runs).length);
      assert.equal(new Set(lines(runs)).size, answer.runs);
    });

  it("stops at --max-runs with its suspects, and goes on from there unless restarted", () => {
    const early = bisect("[ $n -lt 33 ]", "--max-runs", "4");
    assert.deepEqual([early.commit, early.runs, early.answer], [null, 4, "unfinished"]);
    assert.ok(early.candidates.includes(commits[33]));
    assert.match(attempt("[ $n -lt 33 ]", "--max-runs", "5").stderr, /resuming after 4 runs/);
    assert.match(attempt("[ $n -lt 33 ]", "--restart").stderr, /probe 1:/);
  });
});
