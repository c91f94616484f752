// The large cases: a long log, a builder that stays red, and a commit that breaks everything.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { newFolder, run, writeFiles } from "../../e2e/support/process.js";
import { call, compare, percentile, report, settled, time, triaged } from "../measure.js";
import { litLog } from "../synthetic.js";
import { body, builders, firstMorning, keyOf, numbersPerDay, secondsPerDay } from "./day.js";

/** Builds of `day`, whose commits must have been shown. */
export function extremes(daemon, history, day) {
  const commits = history.ofDay(day);
  let count = numbersPerDay;
  const build = (builder, at, log) =>
    body({
      builder,
      number: day * numbersPerDay + ++count,
      revision: commits[at],
      time: firstMorning + (day + 1) * secondsPerDay + count,
      log,
    });
  const blames = async (at) =>
    (await daemon.get("comments")).items.some((comment) => comment.commit === commits[at]);

  async function longLog() {
    const times = [];
    let log;
    for (const at of [1, 3, 9, 11, 13]) {
      await triaged(daemon, [build("long", at - 1)]);
      log = litLog(keyOf(day, at), 1, 160_000, `Long${at}`);
      const failed = Buffer.from(build("long", at, log));
      times.push(await time(() => triaged(daemon, [failed]), 1));
      assert.ok(await blames(at));
    }
    const file = join(writeFiles(newFolder(), { log }), "log");
    const zstd = await time(() => run("zstd", ["-1", "-f", "--single-thread", file]));
    compare("POST to verdict, a 10 MB log", percentile(times, 0.5), "zstd -1", zstd);
  }

  async function longRed() {
    const log = litLog(keyOf(day, 16), 1, 10, "Red");
    const red = (length) => Array.from({ length }, () => build("red", 17, log));
    await triaged(daemon, [build("red", 15), ...red(1400)]);
    const each = (await time(() => triaged(daemon, red(100)), 1)) / 100;
    report("per build of a builder that has been red for 1,400", each);
  }

  /** Meanwhile another builder's builds come in, and the first page is read. */
  async function everythingFails(tests, at) {
    const names = builders.slice(0, 100).map(({ name }) => name);
    await triaged(
      daemon,
      names.map((name) => build(name, at - 1)),
    );
    const log = litLog(keyOf(day, at), tests, 0, `All${at}`);
    const [before, after] = build("NAME", at + 1, log).split('"log":');
    const tail = Buffer.from(`"log":${after}`);
    const failed = (name) => Buffer.concat([Buffer.from(before.replaceAll("NAME", name)), tail]);
    const waits = { "POST of another build": [], "its verdict": [], "GET incidents": [] };
    let over = false;
    const watch = async () => {
      for (; !over; await sleep(50)) {
        const other = build("other", at, litLog("otherKey", 1, 1, `Other${count}`));
        const url = `${daemon.url}/api/v1/builds/other/${JSON.parse(other).number}`;
        const judged = async () => {
          while (!JSON.parse(await call(url)).failures[0]?.incident) await sleep(2);
        };
        waits["POST of another build"].push(
          await time(() => call(`${daemon.url}/api/v1/builds`, other), 1),
        );
        waits["its verdict"].push(await time(judged, 1));
        waits["GET incidents"].push(await time(() => call(`${daemon.url}/api/v1/incidents`), 1));
      }
    };
    const watched = watch();
    const all = await time(async () => {
      for (const name of names) await call(`${daemon.url}/api/v1/builds`, failed(name));
      await settled(daemon);
    }, 1);
    over = true;
    await watched;
    report(`${tests} tests fail on 100 builders, per build`, all / names.length);
    for (const [what, times] of Object.entries(waits))
      report(`  meanwhile, the slowest of ${times.length}: ${what}`, Math.max(...times));

    const comment = (await daemon.get("comments")).items.find((c) => c.commit === commits[at]);
    const incident = await daemon.get(`incidents/${comment.incident}`);
    assert.deepEqual([incident.finding_count, incident.builders.length], [tests, 100]);
    const shown = `builds/${names[0]}/${incident.by_builder[0].first_number}`;
    for (const path of [`incidents/${incident.id}`, `${shown}?failures=0`, shown])
      report(`  GET ${path}`, await time(() => call(`${daemon.url}/api/v1/${path}`)));
    const green = names.map((name) => build(name, at + 2));
    report("  per build as they pass again", (await time(() => triaged(daemon, green), 1)) / 100);
  }

  return { longLog, longRed, everythingFails };
}
