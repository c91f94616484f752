// What an operator's tools do with a daemon.

import assert from "node:assert/strict";
import { join } from "node:path";
import { program } from "./culprit.js";
import { newFolder, start, until, writeFiles } from "./process.js";

export const configFile = (text) => join(writeFiles(newFolder(), { "c.toml": text }), "c.toml");

/** Runs a command without blocking the servers that this process holds for it. */
export async function command(args, env = {}) {
  const child = start(program, args, { env: { ...process.env, ...env } });
  await until(`culprit ${args[0]}`, () => !child.running());
  return { status: await child.stop(), output: child.output };
}

/** The values by series, without the prefix. */
export async function metrics(daemon) {
  const reply = await fetch(`${daemon.url}/metrics`);
  assert.equal(reply.status, 200);
  const samples = (await reply.text()).matchAll(/^culprit_(\S+) (\S+)$/gm);
  return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
}

/** "ready", or the reason why not. */
export async function readiness(daemon) {
  const reply = await fetch(`${daemon.url}/readyz`);
  if (reply.ok) return (await reply.text()).trim();
  assert.equal(reply.status, 503);
  return (await reply.json()).detail;
}

export async function decide(daemon, incident, decision) {
  const reply = await daemon.post(`incidents/${incident}/decisions`, decision);
  assert.equal(reply.status, 201, await reply.text());
  await daemon.settle();
}
