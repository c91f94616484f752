// What the fake GitHub does for each operation. A handler gives `{body}`, `{list, as}` for a paged
// list, or `{status, message}` for an error.

import { randomBytes } from "node:crypto";
import { make } from "./github_schema.js";

const iso = (milliseconds) => new Date(milliseconds).toISOString().replace(/\.\d+/, "");
const notFound = { status: 404, message: "Not Found" };
const invalid = (message) => ({
  status: 422,
  message: "Validation Failed",
  errors: [{ code: "custom", message }],
});

const pullAs = (schema) => (pull) =>
  make(schema, {
    number: pull.number,
    title: pull.title,
    state: pull.state,
    locked: pull.locked ?? false,
    draft: pull.draft ?? false,
    user: { login: "test-author" },
    html_url: `https://github.invalid/o/r/pull/${pull.number}`,
    base: { ref: pull.base },
    head: { sha: pull.head },
    updated_at: iso(pull.updated),
    merged_at: pull.mergedAs ? iso(pull.updated) : null,
    // An open PR has a throwaway merge commit.
    merge_commit_sha: pull.hidesMergeCommit ? null : (pull.mergedAs ?? pull.holds ?? pull.head),
  });
const simplePull = pullAs("pull-request-simple");

function comment({ id, thread, login, body, url, updated }) {
  const shared = {
    id,
    body,
    html_url: url,
    user: login ? { login } : null,
    updated_at: iso(updated),
  };
  return typeof thread === "number"
    ? make("issue-comment", { ...shared, issue_url: `https://github.invalid/issues/${thread}` })
    : make("commit-comment", { ...shared, commit_id: thread });
}

const listThread = (github, thread) => ({
  list: github.comments.filter((known) => known.thread === thread),
  as: comment,
});

const tooLong = (body) => Buffer.byteLength(body) > 65536 && invalid("Body is too long");

const create = (github, thread, { caller, body: { body } }) =>
  tooLong(body) || { status: 201, body: comment(github.addComment(thread, caller, body)) };

const edit = (kind) => (github, request) => {
  const found = github.comments.find(({ id }) => id === Number(request.comment_id));
  if (typeof found?.thread !== kind || found.login !== request.caller) return notFound;
  const changed = { body: request.body.body, updated: Date.now(), edits: found.edits + 1 };
  return tooLong(changed.body) || { body: comment(Object.assign(found, changed)) };
};

const withPull = (handler) => (github, request) => {
  const pull = github.pulls.get(Number(request.pull_number ?? request.issue_number));
  return pull ? handler(pull, github, request) : notFound;
};

const repo = "/repos/{owner}/{repo}";

export const routes = {
  "GET /user": (_, { caller }) =>
    caller.endsWith("[bot]")
      ? { status: 403, message: "Resource not accessible by integration" }
      : { body: make("public-user", { login: caller }) },
  "GET /app": () => ({ body: make("integration", { slug: "culprit" }) }),
  [`GET ${repo}/installation`]: () => ({ body: make("installation", { id: 55 }) }),
  "POST /app/installations/{installation_id}/access_tokens": (github, { installation_id }) => {
    if (installation_id !== "55") return notFound;
    const token = `ghs_${randomBytes(150).toString("hex")}`;
    github.tokens.set(token, "culprit[bot]");
    const expires_at = iso(Date.now() + github.app.tokenSeconds * 1000);
    return { status: 201, body: make("installation-token", { token, expires_at }) };
  },

  [`GET ${repo}/pulls`]: (github, { state = "open", sort = "created", direction }) => {
    const key = sort === "updated" ? "updated" : "number";
    const sign = (direction ?? (sort === "created" ? "desc" : "asc")) === "desc" ? -1 : 1;
    const list = [...github.pulls.values()].filter((pull) => [pull.state, "all"].includes(state));
    return { list: list.sort((a, b) => sign * (a[key] - b[key])), as: simplePull };
  },
  [`GET ${repo}/pulls/{pull_number}`]: withPull((pull) => ({ body: pullAs("pull-request")(pull) })),
  [`GET ${repo}/pulls/{pull_number}/files`]: withPull((pull) => ({
    list: pull.rows.slice(0, 3000),
    as: (row) => make("diff-entry", { status: "modified", ...row }),
  })),
  [`GET ${repo}/git/blobs/{file_sha}`]: (github, { file_sha: sha }) => {
    const content = Buffer.from(github.blobs.get(sha))
      .toString("base64")
      .replace(/.{1,60}/g, "$&\n");
    return { body: make("blob", { sha, content, encoding: "base64" }) };
  },
  [`GET ${repo}/commits/{commit_sha}/pulls`]: (github, { commit_sha: sha }) => ({
    list: [...github.pulls.values()].filter(
      (pull) => [pull.mergedAs, pull.holds].includes(sha) && !pull.lags,
    ),
    as: simplePull,
  }),
  [`GET ${repo}/issues/{issue_number}/events`]: withPull((pull) => ({
    list: [
      ...["labeled", "referenced"].map((event) => ({ event, commit_id: pull.holds ?? null })),
      ...(pull.mergedAs ? [{ event: "merged", commit_id: pull.mergedAs }] : []),
    ],
    as: (event) => make("state-change-issue-event", event),
  })),

  [`GET ${repo}/issues/comments`]: (github, { since }) => ({
    list: github.comments
      .filter(({ thread, updated }) => typeof thread === "number" && iso(updated) >= since)
      .sort((a, b) => a.updated - b.updated),
    as: comment,
  }),
  [`GET ${repo}/issues/{issue_number}/comments`]: withPull((pull, github) =>
    listThread(github, pull.number),
  ),
  [`POST ${repo}/issues/{issue_number}/comments`]: withPull((pull, github, request) =>
    pull.locked
      ? { status: 403, message: "Unable to create comment because issue is locked." }
      : create(github, pull.number, request),
  ),
  [`PATCH ${repo}/issues/comments/{comment_id}`]: edit("number"),
  [`GET ${repo}/commits/{commit_sha}/comments`]: (github, request) =>
    listThread(github, request.commit_sha),
  [`POST ${repo}/commits/{commit_sha}/comments`]: (github, request) =>
    create(github, request.commit_sha, request),
  [`PATCH ${repo}/comments/{comment_id}`]: edit("string"),
};
