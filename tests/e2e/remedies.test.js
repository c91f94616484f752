// Runs the commands that triage suggests, with real sh, git, CMake, Ninja, lit and FileCheck. A
// two-stage builder's log is made in one clone, and the commands run in another.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { cli, cliJson, serve } from "./support/culprit.js";
import { newFolder, writeFiles } from "./support/process.js";
import { newRepository } from "./support/repository.js";

const llvm = "/usr/lib/llvm-19";
const hostile = "it's $(touch pwned); `touch pwned` *";
const name = "a b;$(touch pwned)&.test";
const printer = (more) => `print("name: f")\n${more}print("stackSize: 16")\n`;
const lines = (...all) => `${all.join("\n")}\n`;

const toy = {
  ".gitignore": "/build*\n",
  "llvm/CMakeLists.txt": lines(
    "cmake_minimum_required(VERSION 3.20)",
    "project(Toy NONE)",
    "configure_file(note.in note.txt @ONLY)",
    "install(FILES note.in DESTINATION share)",
    `if(DEFINED FIRST AND NOT EXISTS "\${FIRST}")`,
    '  message(FATAL_ERROR "no first stage")',
    "endif()",
    "file(COPY llvm-lit DESTINATION bin FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)",
  ),
  "llvm/note.in": "@NOTE@\n",
  "llvm/llvm-lit": lines("#!/bin/sh", `exec python3 ${llvm}/build/utils/lit/lit.py "$@"`),
  "llvm/tools/printer.py": printer(""),
  "llvm/test/lit.cfg.py": lines(
    "import lit.formats",
    "config.name = 'LLVM'",
    "config.test_format = lit.formats.ShTest()",
    "config.suffixes = ['.test']",
    "config.test_exec_root = os.path.join(os.path.dirname(__file__), '../../build-tests')",
  ),
  [`llvm/test/${name}`]: lines(
    "@ RUN: python3 '%S/../tools/printer.py' | FileCheck --check-prefix=FRAME '%s'",
    "@ FRAME: name: f",
    "@ FRAME-NEXT: stackSize: 16",
  ),
  "llvm/test/other.test": "# RUN: true\n",
};

function sh(script, cwd) {
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Test author"],
    [`GIT_${role}_EMAIL`, "test@example.org"],
  ]);
  const env = { PATH: `${llvm}/bin:/usr/bin:/bin`, ...Object.fromEntries(identity) };
  const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1\n${script}`], {
    cwd,
    env,
    encoding: "utf8",
  });
  return { status, output: stdout };
}

describe("the remedy of one-shot triage", () => {
  const repo = newRepository();
  const good = repo.commit("Add the printer (#1)", toy);
  const culprit = repo.commit("Report lanes (#2)", {
    "llvm/tools/printer.py": printer('print("laneBudget:", "[[0]]")\n'),
  });
  const stacked = repo.commit("Name the printer's end (#3)", {
    "llvm/tools/printer.py": printer('print("laneBudget:", "[[0]]")\n').replace(/\n$/, " # End\n"),
  });
  const bad = repo.commit("Add notes (#4)", { "llvm/docs/notes.md": "Notes\n" });
  repo.commit("Rewrite the printer (#5)", { "llvm/tools/printer.py": "pass\n" });
  const clone = (folder) => {
    const path = join(newFolder(), folder);
    repo.git("clone", "-q", ".", path);
    repo.git("-C", path, "checkout", "-q", bad);
    return path;
  };

  const worker = join(clone("src"), "..");
  writeFiles(worker, {
    note: hostile,
    "bot.sh": lines(
      "set -x",
      'cmake -G Ninja -S src/llvm -B one -DCMAKE_INSTALL_PREFIX="$PWD/one.install"',
      "ninja -C one install",
      'cmake -G Ninja -S src/llvm -B two -DFIRST="$PWD/one.install/share" -DNOTE="$(cat note)"',
      "two/bin/llvm-lit -v src/llvm/test",
    ),
  });
  const log = join(worker, "log");
  writeFileSync(log, sh("bash bot.sh", worker).output);
  const range = ["--repo", repo.path, "--good", good, "--bad", bad, log];
  const { verdict, failures } = cliJson("triage", ...range);
  const { remedy } = verdict;
  const local = clone("my checkout");

  it("builds both stages elsewhere and fails the one test", () => {
    assert.deepEqual(failures[0].verdict.remedy, remedy);
    assert.ok(!remedy.reproduce.includes(worker), remedy.reproduce);
    const { status, output } = sh(remedy.reproduce, local);
    assert.equal(status, 1, output);
    assert.ok(output.includes(`FAIL: LLVM :: ${name} (1 of 1)`), output);
    assert.equal(readFileSync(join(local, "build/note.txt"), "utf8"), `${hostile}\n`);
    assert.ok(!existsSync(join(local, "pwned")));
  });

  it("gives a check line that makes the test pass", () => {
    const [, check, line] =
      verdict.advice.match(/add `(.*?)` before line (\d+)/) ?? assert.fail(verdict.advice);
    const text = toy[`llvm/test/${name}`].split("\n");
    text.splice(line - 1, 0, check);
    assert.match(check, /^@ FRAME-NEXT: laneBudget: /);
    writeFileSync(join(local, "llvm/test", name), text.join("\n"));
    const { status, output } = sh(remedy.reproduce, local);
    assert.equal(status, 0, output);
  });

  it("reverts what is stacked on the culprit, at the bad revision", () => {
    assert.deepEqual(
      remedy.reverts.map(({ commit }) => commit),
      [stacked, culprit],
    );
    assert.equal(remedy.checked_against, bad);
    const { status, output } = sh(
      `git checkout -q . && ${remedy.revert} &&\n${remedy.reproduce}`,
      local,
    );
    assert.equal(status, 0, output);
  });

  it("is printed, and is the same through the API", async () => {
    const { stdout } = cli(["triage", ...range]);
    for (const line of [...remedy.reproduce.split("\n"), remedy.revert])
      assert.ok(stdout.includes(`\n    ${line}\n`), stdout);
    const daemon = await serve(["--repo", repo.path]);
    const reply = await daemon.post("triage", { log: readFileSync(log, "utf8"), good, bad });
    const body = await reply.json();
    await daemon.stop();
    assert.deepEqual(body.verdict.remedy, remedy);
  });

  it("runs the script that generated a test", () => {
    const script = "llvm/utils/update_llc_test_checks.py";
    const note = "@ NOTE: Assertions have been autogenerated by utils/update_llc_test_checks.py\n";
    writeFiles(repo.path, { [script]: lines("#!/bin/sh", `printf '%s\\n' "$@"`) });
    chmodSync(join(repo.path, script), 0o755);
    const generated = repo.commit("Generate the checks (#6)", {
      [`llvm/test/${name}`]: note + toy[`llvm/test/${name}`],
    });
    const { update } = cliJson(
      "triage",
      "--repo",
      repo.path,
      "--good",
      good,
      "--bad",
      generated,
      log,
    ).verdict.remedy;
    assert.equal(
      sh(update, repo.path).output,
      lines("--llc-binary", "build/bin/llc", `llvm/test/${name}`),
    );
  });
});
