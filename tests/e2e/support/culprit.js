// The product, as its users call it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { newFolder, start, until } from "./process.js";

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const program = process.env.CULPRIT ?? inProject("build/culprit");
export const token = "test-token";
export const corpus = inProject("../shared/corpus");

/** Test options: skipped where the corpus is absent, except in CI, where the test then fails. */
export const needsCorpus = {
  skip: !existsSync(corpus) && process.env.CI !== "true" && `${corpus} is absent`,
};

export const cli = (args, options = {}) =>
  spawnSync(program, args, { encoding: "utf8", timeout: 60_000, maxBuffer: 1 << 30, ...options });

export function cliJson(command, ...args) {
  const result = cli([command, "--json", ...args]);
  assert.equal(result.status, 0, result.stderr);
  return JSON.parse(result.stdout);
}

/** `under` is a command to run it under. `onStart` gets the process before it listens. */
async function launch(args, { env, under = [], onStart }) {
  const [first, ...rest] = [...under, program, ...args, "--listen", "127.0.0.1:0"];
  const daemon = start(first, rest, { env: { ...process.env, ...env } });
  onStart?.(daemon);
  const address = () => daemon.output.match(/serving .*at (http\S+)\n/)?.[1];
  await until("the daemon", () => address() || !daemon.running());
  const url = address() ?? assert.fail(daemon.output);
  const request = (path, options) => fetch(`${url}/api/v1/${path}`, options);
  const get = async (path) => {
    const reply = await request(path);
    const body = await reply.json();
    assert.equal(reply.status, 200, `${path}: ${body.detail}`);
    return body;
  };
  const post = (path, body, headers = { authorization: `Bearer ${token}` }) =>
    request(path, { method: "POST", headers, body: JSON.stringify(body) });
  const settle = () => until("triage", async () => (await get("status")).pending === 0);
  const submit = async (build) => {
    const reply = await post("builds", build);
    assert.equal(reply.status, 201, await reply.text());
    await settle();
  };
  return Object.assign(daemon, { url, request, get, post, settle, submit });
}

export const serve = (args = [], { data = newFolder(), ...options } = {}) =>
  launch(["serve", "--data", data, ...args], { env: { CULPRIT_TOKEN: token }, ...options });

export const demo = (env = {}) => launch(["demo"], { env });

/** The body of a build with one step. It failed if it has a log. */
export function build(builder, number, revision, log) {
  const result = log ? "failure" : "success";
  const steps = [{ name: "test", result, log }];
  return {
    builder,
    number,
    worker: "w",
    revision,
    result,
    finished_at: 1.7e9 + number * 60,
    steps,
  };
}
