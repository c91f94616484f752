// Plays a lab through the real daemon, by REST, and reads back what it concluded.

import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serve, token } from "../e2e/support/culprit.js";
import { newFolder } from "../e2e/support/process.js";
import { writeRepository } from "./repository.js";
import { submission } from "./steps.js";

/** A client on one kept connection; fetch() would cost more than most of these requests. */
function newClient(url, agent) {
  const call = (route, body) =>
    new Promise((resolve, reject) => {
      const options = {
        agent,
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${token}` },
      };
      request(`${url}/api/v1/${route}`, options, (reply) => resolve(reply))
        .on("error", reject)
        .end(body);
    }).then(async (reply) => {
      const answer = await text(reply);
      if (reply.statusCode === 301) return call(reply.headers.location.split("/api/v1/")[1]);
      if (reply.statusCode >= 300) throw new Error(`${route}: ${reply.statusCode} ${answer}`);
      return JSON.parse(answer);
    });
  async function list(route) {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await call(`${route}?limit=1000${cursor && `&cursor=${cursor}`}`);
      items.push(...page.items);
      cursor = page.next;
    }
    return items;
  }
  async function settle() {
    for (const deadline = Date.now() + 60_000; ; await sleep(1)) {
      const status = await call("status");
      if (status.pending === 0) return status;
      if (Date.now() > deadline) throw new Error(`triage is stuck: ${JSON.stringify(status)}`);
    }
  }
  const failuresOf = async ({ builder, number }) =>
    (await call(`builds/${builder.name}/${number}`)).failures;
  return { call, list, settle, failuresOf };
}

/**
 * Each build is triaged before the next is sent or git moves, so a replay is repeatable.
 * `watch(api, time)` is called between builds, with the time of the next.
 */
export async function replay(lab, { folder = newFolder(), watch } = {}) {
  const repo = join(folder, "llvm.git");
  const { hashes, reveal } = await writeRepository(repo, lab.commits);
  const daemon = await serve(["--repo", repo], { data: join(folder, "data") });
  const agent = new Agent({ keepAlive: true });
  const api = newClient(daemon.url, agent);
  try {
    let tip = 0;
    for (const build of lab.builds) {
      const body = JSON.stringify(submission(lab, build, hashes));
      await api.settle();
      await watch?.(api, build.finished);
      const shown = tip;
      while (lab.commits[tip + 1]?.time <= build.finished) tip++;
      if (tip !== shown) reveal(tip);
      await api.call("builds", body);
    }
    const status = await api.settle();
    await watch?.(api, Infinity);
    const failures = new Map();
    for (const build of lab.builds)
      if (build.failures.length) failures.set(build, await api.failuresOf(build));
    const comments = (await api.list("comments")).map((comment) => ({
      ...comment,
      index: hashes.indexOf(comment.commit),
    }));
    return { hashes, status, comments, failures };
  } catch (error) {
    throw new Error(`seed ${lab.seed}: ${error.message}\n${daemon.output.slice(-2000)}`, {
      cause: error,
    });
  } finally {
    agent.destroy();
    await daemon.stop();
  }
}
