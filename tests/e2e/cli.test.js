// What a person sees at the command line, in a pipe and on a terminal.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { cli, program } from "./support/culprit.js";
import { newFolder, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const repo = newRepository();
repo.commit("Start (#1)", { "llvm/lib/a.cpp": "void f() {\n}\n" });
const bad = repo.commit("Count \x1b[2J (#2)", {
  "llvm/lib/a.cpp": "void f() {\n  countLanes();\n}\n",
});
const error = "llvm/lib/a.cpp:2:3: error: use of undeclared identifier 'countLanes'\n";
const log = join(writeFiles(newFolder(), { log: error }), "log");

/** Runs a shell command on a pseudo-terminal, with the program as $CULPRIT and the log as $LOG. */
function onTerminal(command, env = {}) {
  const { stdout } = spawnSync("script", ["-qec", command, "/dev/null"], {
    cwd: repo.path,
    encoding: "utf8",
    env: { PATH: process.env.PATH, TERM: "xterm", CULPRIT: program, LOG: log, ...env },
  });
  return stdout;
}

test("a verdict reads like a diagnostic, from any folder of a checkout", () => {
  const { stdout, stderr } = cli(["triage", "--commit", "HEAD", log], {
    cwd: join(repo.path, "llvm/lib"),
  });
  assert.match(stdout, /^llvm\/lib\/a\.cpp:2: error: .*countLanes.* \[compile\]\n {4}\| llvm/);
  assert.ok(stdout.includes(`verdict: regression by ${bad.slice(0, 10)}`), stdout);
  assert.match(
    stdout,
    /\nllvm\/lib\/a\.cpp:2: note: added by \w{10}\n {4}\| \+ +countLanes\(\);\n/,
  );
  assert.ok(!stdout.includes("\x1b"));
  assert.equal(stderr, "");
});

test("colour is only for a terminal that wants it", () => {
  const triage = '"$CULPRIT" triage --commit HEAD "$LOG"';
  const coloured = onTerminal(triage);
  assert.ok(coloured.includes("\x1b[1;31merror:\x1b[0m"), coloured);
  assert.ok(!coloured.includes("\x1b[2J"));
  for (const plain of [
    onTerminal(triage, { NO_COLOR: "1" }),
    onTerminal(triage, { TERM: "dumb" }),
    onTerminal(`${triage} | cat`),
  ]) {
    assert.match(plain, /verdict: regression/);
    assert.ok(!plain.includes("\x1b[1"), plain);
  }
});

test("slow work shows its progress on a terminal, and erases it", () => {
  const slowly =
    '(cat "$LOG"; head -c 200000 /dev/zero | tr "\\0" "\\n"; sleep 2) | "$CULPRIT" parse -';
  const shown = onTerminal(slowly, { NO_COLOR: "1" });
  assert.match(shown, /reading standard input: [\d.]+ s/);
  assert.ok(shown.includes("s\r\x1b[Kllvm/lib/a.cpp:2: error:"), shown);
});

test("every command's help has an example", () => {
  assert.match(cli(["--version"]).stdout, /^culprit \d+\.\d+\.\d+\n$/);
  for (const command of ["parse", "triage", "bisect", "serve", "demo"])
    assert.match(cli([command, "--help"]).stdout, new RegExp(`Examples?:\n.* *culprit ${command}`));
});
