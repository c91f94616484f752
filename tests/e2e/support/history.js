// Long histories to bisect, made quickly.

import { run } from "./process.js";
import { newRepository } from "./repository.js";

/**
 * A checkout with `count` commits after its first. In each, the file `n` holds its number, and
 * `filesOf(number)` gives its other changes. `commits` has the hashes by number.
 */
export function numberedRepository(count, filesOf = () => ({})) {
  const repo = newRepository();
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  let input = "";
  for (let number = 0; number <= count; number++) {
    input += `commit refs/heads/main\ncommitter Test author <test@example.org> ${1.7e9 + number} +0000\n`;
    input += data(`Change ${number} (#${100 + number})`);
    for (const [path, text] of Object.entries({ n: `${number}\n`, ...filesOf(number) }))
      input += `M ${text.startsWith("#!") ? 100755 : 100644} inline ${path}\n${data(text)}`;
  }
  run("git", ["fast-import", "--quiet"], { cwd: repo.path, input });
  repo.git("reset", "-q", "--hard");
  return { ...repo, commits: repo.git("rev-list", "--reverse", "main").split("\n") };
}
