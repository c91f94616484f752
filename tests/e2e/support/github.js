// A GitHub on loopback. Every request and reply is held to GitHub's OpenAPI description, and what
// breaks it is reported by close().

import assert from "node:assert/strict";
import { createHash, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { routes } from "./github_routes.js";
import { checkReply, checkRequest } from "./github_schema.js";

export const githubToken = "ghp_0f4keT0kenForTheLoopbackGitHub000000";

const error = (status, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { message, documentation_url: "https://github.invalid/docs", ...more },
});

/** What can go wrong with one call. Each is given a function that carries the call out. */
export const faults = {
  401: () => error(401, "Bad credentials"),
  403: () =>
    error(403, "Resource not accessible by personal access token", undefined, {
      "x-accepted-github-permissions": "pull_requests=write",
    }),
  404: () => error(404, "Not Found"),
  422: () => error(422, "Validation Failed", { errors: [{ code: "custom", message: "No" }] }),
  500: () => error(500, "Server Error"),
  "502 after the work": (work) => work() && error(502, "Bad Gateway"),
  "timeout after the work": (work) => work() && "hang",
  "hang-up after the work": (work) => work() && "close",
  "garbage after the work": (work) => ({ status: work().status, raw: "<html>" }),
};
export const rateLimit = (status, headers) => () =>
  error(status, "You have exceeded a secondary rate limit", undefined, headers);

const sha1 = (data) => createHash("sha1").update(data).digest("hex");

function findRoute(method, pathname) {
  for (const [name, handler] of Object.entries(routes)) {
    const [own, template] = name.split(" ");
    const pattern = template.replace(/{(\w+)}/g, "(?<$1>[^/]+)");
    const match = own === method && pathname.match(`^${pattern}$`);
    if (match) return { template, handler, values: { ...match.groups } };
  }
  assert.fail(`unexpected ${method} ${pathname}`);
}

class GitHub {
  pulls = new Map();
  blobs = new Map();
  comments = [];
  /** `{method, path, status, time}` of every request. */
  calls = [];
  tokens = new Map([[githubToken, "culprit-bot"]]);
  /** `{id, publicKey, tokenSeconds}`. */
  app = null;
  pageSize = 100;
  quota = { limit: 5000, remaining: 5000, reset: Math.floor(Date.now() / 1000) + 3600 };
  /** Returns one of `faults`, or the like, for a call that is to fail. */
  fault = () => undefined;
  /** Calls are answered once this has resolved. */
  gate = Promise.resolve();
  #violations = [];
  #lastId = 2 ** 32;
  #server = createServer((request, response) =>
    this.#serve(request, response).catch((violation) => {
      this.#violations.push(violation.message);
      response.writeHead(400).end();
    }),
  );

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
    assert.deepEqual(this.#violations, []);
  }

  /** Adds or updates a PR. Its `files` are rows of GitHub's, with the new `text` of each. */
  setPull(number, fields = {}) {
    const fresh = { number, title: `PR ${number}`, state: "open", base: "main", files: [] };
    const pull = { ...fresh, ...this.pulls.get(number), updated: Date.now(), ...fields };
    pull.head = sha1(JSON.stringify(pull.files));
    for (const file of pull.files) this.blobs.set(sha1(file.text ?? ""), file.text ?? "");
    pull.rows = pull.files.map(({ text, ...row }) => ({ ...row, sha: sha1(text ?? "") }));
    this.pulls.set(number, pull);
  }

  merge(number, commit) {
    this.setPull(number, { state: "closed", mergedAs: commit });
  }

  /** `thread` is a PR's number or a commit's hash. */
  addComment(thread, login, body) {
    const comment = { id: ++this.#lastId, thread, login, body, updated: Date.now(), edits: 0 };
    comment.url = `https://github.invalid/o/r/${thread}#comment-${comment.id}`;
    this.comments.push(comment);
    return comment;
  }

  /** The comments that the product made. */
  get own() {
    return this.comments.filter(({ login }) => login?.startsWith("culprit"));
  }

  callsTo = (pattern) => this.calls.filter(({ method, path }) => pattern.test(`${method} ${path}`));

  /** Who is calling: a login, "app" for a valid JWT, null for nobody, or undefined if refused. */
  #identify(authorization) {
    if (!authorization) return null;
    const token = authorization.match(/^Bearer (\S+)$/)[1];
    const [header, claims, signature] = token.split(".");
    if (!signature) return this.tokens.get(token);
    const read = (part) => JSON.parse(Buffer.from(part, "base64url"));
    const { iat, exp, iss } = read(claims);
    const now = Date.now() / 1000;
    assert.equal(read(header).alg, "RS256");
    assert.ok(iat <= now && now < exp && exp <= now + 600, "the JWT's times");
    const signed = Buffer.from(`${header}.${claims}`);
    const genuine = verify(
      "sha256",
      signed,
      this.app.publicKey,
      Buffer.from(signature, "base64url"),
    );
    return genuine && iss === this.app.id ? "app" : undefined;
  }

  #page(rows, url) {
    const size = Math.min(this.pageSize, Number(url.searchParams.get("per_page") ?? 30));
    const page = Number(url.searchParams.get("page") ?? 1);
    const link = (number, relation) => {
      const next = new URL(url.href.replace("/repos/o/r/", "/repositories/7/"));
      next.searchParams.set("page", number);
      return `<${next}>; rel="${relation}"`;
    };
    const links = [
      ...(page > 1 ? [link(page - 1, "prev")] : []),
      ...(page * size < rows.length ? [link(page + 1, "next")] : []),
    ];
    return {
      rows: rows.slice((page - 1) * size, page * size),
      headers: links.length > 0 ? { link: links.join(", ") } : {},
    };
  }

  #work(route, request, url, body) {
    const caller = this.#identify(request.headers.authorization);
    const needsApp = /^\/app|installation$/.test(route.template);
    if (caller === undefined || needsApp !== (caller === "app")) return faults[401]();
    if (this.quota.remaining === 0) return error(403, "API rate limit exceeded");
    const result = route.handler(this, { ...route.values, caller, body });
    if (result.message) return error(result.status, result.message, { errors: result.errors });
    const { rows, headers } = result.list ? this.#page(result.list, url) : { headers: {} };
    const reply = {
      status: result.status ?? 200,
      headers,
      body: rows?.map(result.as) ?? result.body,
    };
    if (request.method === "GET") headers.etag = `W/"${sha1(JSON.stringify(reply.body))}"`;
    if (headers.etag && headers.etag === request.headers["if-none-match"])
      return { status: 304, headers: { etag: headers.etag } };
    this.quota.remaining -= 1;
    return reply;
  }

  async #serve(request, response) {
    const sent = await text(request).catch(() => null);
    if (sent === null) return;
    await this.gate;
    const { method, headers } = request;
    const url = new URL(request.url, this.url);
    const path = url.pathname.replace("/repositories/7/", "/repos/o/r/");
    const route = findRoute(method, path);
    const body = sent ? JSON.parse(sent) : undefined;
    Object.assign(route.values, Object.fromEntries(url.searchParams));
    checkRequest(method, route.template, route.values, body);
    assert.equal(headers.accept, "application/vnd.github+json");
    assert.equal(headers["x-github-api-version"], "2022-11-28");
    assert.match(headers["user-agent"], /^culprit\//);
    if (sent) assert.equal(headers["content-type"], "application/json");

    const call = { method, path: path.replace("/repos/o/r/", ""), url, time: Date.now() };
    if (call.time >= this.quota.reset * 1000)
      Object.assign(this.quota, { remaining: this.quota.limit, reset: this.quota.reset + 3600 });
    this.calls.push(call);
    const work = () => this.#work(route, request, url, body);
    const reply = await (this.fault(call, this.calls.length) ?? work)(work);
    if (reply === "close") response.destroy();
    if (typeof reply === "string") return;
    call.status = reply.status;
    checkReply(method, route.template, reply.status, reply.body);
    const limits = Object.entries(this.quota).map(([key, value]) => [`x-ratelimit-${key}`, value]);
    response.writeHead(reply.status, { ...Object.fromEntries(limits), ...reply.headers });
    response.end(reply.raw ?? JSON.stringify(reply.body));
  }
}

export const startGitHub = () => new GitHub().listen();
