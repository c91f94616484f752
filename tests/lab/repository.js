// Writes a lab's commits to a bare repository, whose branch then moves only when told to.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { run } from "../e2e/support/process.js";

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

export async function writeRepository(path, commits) {
  run("git", ["init", "-q", "--bare", "-b", "main", path], { env });
  const git = spawn("git", ["fast-import", "--quiet"], {
    cwd: path,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(git, "close");
  const replies = createInterface({ input: git.stdout })[Symbol.asyncIterator]();
  const hashes = [];
  for (const { index, time, subject, body, author, files } of commits) {
    const message = `${subject}\n\n${body}`
      .trim()
      .replace(/\{(\d+):(\d+)\}/g, (_, cited, digits) => hashes[cited].slice(0, digits));
    git.stdin.write(
      [
        `commit refs/heads/main\nmark :${index + 1}\n`,
        `committer Author ${author} <author${author}@example.org> ${time} +0000\n`,
        data(`${message}\n`),
        ...files.map(({ path, text }) =>
          text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
        ),
        `\nget-mark :${index + 1}\n`,
      ].join(""),
    );
    hashes.push((await replies.next()).value);
  }
  git.stdin.end();
  assert.equal((await closed)[0], 0, "git fast-import failed");

  function reveal(index) {
    writeFileSync(join(path, "next-tip"), `${hashes[index]}\n`);
    renameSync(join(path, "next-tip"), join(path, "refs/heads/main"));
  }
  reveal(0);
  return { hashes, reveal };
}
