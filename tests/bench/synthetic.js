// Synthetic inputs for the benchmarks: a history of small edits to large files, and lit logs.

import { run } from "../e2e/support/process.js";
import { newRepository } from "../e2e/support/repository.js";

/** `count` commits, each editing 2 of 50 files of 3,000 lines. Commit N prints the key `laneKeyN`. */
export function syntheticHistory(count) {
  const repo = newRepository();
  const files = Array.from({ length: 50 }, (_, file) =>
    Array.from(
      { length: 300 },
      (_, n) =>
        `int Pass${file}::step${n}(Value *V) {\n${`  visitOperand(V, ${n}); // Why.\n`.repeat(8)}}\n`,
    ),
  );
  const data = (text) => `data ${text.length}\n${text}\n`;
  const stream = [];
  for (let n = 0; n <= count; n++) {
    const edited = n === 0 ? [...files.keys()] : [(n * 7) % 50, (n * 13 + 1) % 50];
    stream.push(`commit refs/heads/main\ncommitter A <a@example.org> ${1.7e9 + n * 600} +0000\n`);
    stream.push(data(`Change ${n} (#${n + 1})`));
    for (const file of edited) {
      files[file][(n * 31) % 300] = `void Pass${file}::print${n}() {\n  print("laneKey${n}");\n}\n`;
      stream.push(`M 100644 inline llvm/lib/Pass${file}.cpp\n`, data(files[file].join("")));
    }
    stream.push("\n");
  }
  run("git", ["fast-import", "--quiet"], { cwd: repo.path, input: stream.join("") });
  repo.git("repack", "-adfq");
  return { path: repo.path, commits: repo.git("rev-list", "--reverse", "main").split("\n") };
}

/** A `lit -v` run in which `failing` tests find the line "`key`: 0" in their output. */
export function litLog(key, failing, passing, folder = "Some") {
  const total = failing + passing;
  const stars = "*".repeat(20);
  const lines = [`-- Testing: ${total} tests, 8 workers --`];
  for (let n = 0; n < total; n++) {
    const test = `LLVM :: Transforms/${folder}/test-${n}.ll`;
    lines.push(`${n < failing ? "FAIL" : "PASS"}: ${test} (${n + 1} of ${total})`);
    if (n < failing)
      lines.push(
        `${stars} TEST '${test}' FAILED ${stars}\nExit Code: 1\n`,
        `/b/llvm/test/Transforms/${folder}/test-${n}.ll:3:15: error: CHECK-NEXT: is not on the line after the previous match`,
        "; CHECK-NEXT: stackSize: 16\n              ^",
        `<stdin>:2:1: note: non-matching line after previous match is here\n${key}: 0\n^\n${stars}`,
      );
  }
  return `${lines.join("\n")}\n\nTesting Time: 1.00s\n\nTotal Discovered Tests: ${total}\n`;
}
