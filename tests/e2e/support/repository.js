// A checkout, made with the git program.

import { newFolder, run, writeFiles } from "./process.js";

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test author",
  GIT_AUTHOR_EMAIL: "test@example.org",
  GIT_COMMITTER_NAME: "Test author",
  GIT_COMMITTER_EMAIL: "test@example.org",
};

export function newRepository() {
  const path = newFolder();
  const git = (...args) => run("git", args, { cwd: path, env });
  git("init", "-q", "-b", "main");
  const commit = (message, files = {}) => {
    writeFiles(path, files);
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", message);
    return git("rev-parse", "HEAD");
  };
  return { path, git, commit };
}
