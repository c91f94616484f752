// The simulated lab's repository: a long past of empty commits, and then its days.

import { spawn } from "node:child_process";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { run } from "../../e2e/support/process.js";
import { breaks, commitsPerDay, firstMorning, keyOf, secondsPerDay } from "./day.js";

const data = (text) => `data ${text.length}\n${text}\n`;
const source = (name, key) =>
  `${"int unchanged(Value *V) {\n  return visit(V);\n}\n".repeat(20)}void ${name}() {\n  print("${key}");\n}\n`;

/** One commit in 50 changes AMDGPU's prologue. */
const fileOf = (n) =>
  n % 50 === 0
    ? ["llvm/lib/Target/AMDGPU/SIFrameLowering.cpp", "SIFrameLowering::emitPrologue"]
    : [`llvm/lib/Part${n % 40}/Pass${n % 1999}.cpp`, `Pass${n % 1999}::run`];

function* stream(past, days) {
  const title = (n) => `[Part${(n + past) % 40}] Make change ${n + past} (#${n + past + 1})`;
  const revert = (n, of) => `Revert "${title(of)}" (#${n + past + 1})`;
  const why = "Says at some length what the change is for, as most messages do.\n".repeat(6);
  for (let n = -past; n < days * commitsPerDay; n++) {
    const time = Math.round(firstMorning + (n / commitsPerDay) * secondsPerDay);
    const at = n % commitsPerDay;
    const ended = n >= 0 && breaks.find((b) => b.at + b.length === at);
    const undone = ended ? ended.reverted && n - ended.length : n < 0 && n % 25 === 0 && n - 9;
    yield `commit refs/heads/all\ncommitter A <a@example.org> ${time} +0000\n` +
      data(`${undone ? revert(n, undone) : title(n)}\n\n${why}`);
    if (n < 0) continue;
    const [path, name] = fileOf(ended ? n - ended.length : n);
    yield `M 100644 inline ${path}\n${data(source(name, ended ? "stackSize" : keyOf(0, n)))}`;
  }
}

/** Makes it at `path`, unless it is there. `main` holds only the commits that `show` was given. */
export async function makeHistory(path, past, days) {
  const git = (...args) => run("git", ["-C", path, ...args], { maxBuffer: 1 << 30 });
  if (!existsSync(path)) {
    run("git", ["init", "--bare", "--initial-branch=main", path]);
    const importer = spawn("git", ["-C", path, "fast-import", "--quiet"], {
      stdio: ["pipe", "inherit", "inherit"],
    });
    const ended = new Promise((resolve) => importer.on("close", resolve));
    await pipeline(stream(past, days), importer.stdin);
    await ended;
  }
  const commits = git("rev-list", "--reverse", "all").split("\n").slice(past);
  return {
    path,
    past,
    ofDay: (day) => commits.slice(day * commitsPerDay, (day + 1) * commitsPerDay),
    show(commit) {
      writeFileSync(join(path, "next"), `${commit}\n`);
      renameSync(join(path, "next"), join(path, "refs/heads/main"));
    },
  };
}
