// Replays simulated labs through the daemon and prints its score beside the llvm-ci rule's.
// docs/simulation.md explains the lab and the rows.

import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { newExplainer } from "./explain.js";
import { generate } from "./generate.js";
import { replay } from "./replay.js";
import { score } from "./score.js";

function refuse(problem) {
  console.error(`${problem}\nusage: bench.js [--seeds A-B] [--days N] [--explain] [--keep DIR]`);
  process.exit(2);
}

function readOptions() {
  const text = { type: "string" };
  let values;
  try {
    ({ values } = parseArgs({
      options: { seeds: text, days: text, keep: text, explain: { type: "boolean" } },
    }));
  } catch (error) {
    refuse(error.message);
  }
  const [, first, last = first] = (values.seeds ?? "1-5").match(/^(\d+)(?:-(\d+))?$/) ?? [];
  if (!(Number(first) <= Number(last))) refuse("--seeds takes a number or a range, such as 1-5");
  const days = Number(values.days ?? 4);
  if (!(days >= 1 && days <= 60)) refuse("--days takes a number from 1 to 60");
  const seeds = Array.from({ length: last - first + 1 }, (_, n) => Number(first) + n);
  return { ...values, seeds, days };
}

const share = (part, whole) =>
  whole ? `${((100 * part) / whole).toFixed(1)}% (${part}/${whole})` : "-";

function printTable(rows) {
  const widths = rows[0].map((_, n) => Math.max(...rows.map((row) => String(row[n]).length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, n) => (n ? String(cell).padStart(widths[n]) : cell.padEnd(widths[n])))
        .join("   "),
    );
  console.log();
}

function report(scores) {
  const all = (part) => scores.flatMap(part);
  const shown = all((s) => s.shown);
  const groups = all((s) => s.groups);
  const both = (cell) =>
    ["daemon", "llvmCi"].map((who) => cell((field) => all((s) => s[who][field])));
  printTable([
    ["", "culprit", "llvm-ci"],
    [
      "comments that blame a true culprit",
      ...both((of) => share(of("comments").length - of("wrong").length, of("comments").length)),
    ],
    ["shown culprits told before the fix", ...both((of) => share(of("told").length, shown.length))],
    [
      "ceiling: traced, or pinned by two builds",
      share(shown.filter((item) => item.withinReach).length, shown.length),
      "",
    ],
    [
      "  counting only commits that could matter",
      share(shown.filter((item) => item.withinWiderReach).length, shown.length),
      "",
    ],
    ["true culprits whose comment was retracted", ...both((of) => of("retractedCulprits").length)],
  ]);

  function row(label, wanted) {
    const count = (items) => items.filter(({ cause }) => wanted(cause)).length;
    const causes = groups.filter(({ cause }) => wanted(cause));
    const incidents = causes.reduce((sum, group) => sum + group.incidents, 0);
    return [
      label,
      ...both((of) => share(count(of("told")), count(shown))),
      share(count(shown.filter((item) => item.withinReach)), count(shown)),
      causes.length ? (incidents / causes.length).toFixed(2) : "-",
      share(causes.filter((group) => group.mixed).length, causes.length),
    ];
  }
  const kinds = (byCommit) =>
    [
      ...new Set(
        groups
          .filter(({ cause }) => "culprit" in cause === byCommit)
          .map(({ cause }) => cause.kind),
      ),
    ].sort();
  const kindRow = (kind) => row(kind, (cause) => cause.kind === kind);
  printTable([
    ["cause", "told", "by llvm-ci", "ceiling", "incidents each", "mixed with another"],
    ...kinds(true).map(kindRow),
    row("any commit", (cause) => "culprit" in cause),
    row("  traced", (cause) => cause.traced),
    row("  untraced", (cause) => cause.traced === false),
    row("  bad reland", (cause) => cause.relanded),
    ...kinds(false).map(kindRow),
  ]);
}

const { seeds, days, keep, explain } = readOptions();
const scores = [];
for (const seed of seeds) {
  const folder = keep && resolve(join(keep, `seed-${seed}`));
  if (folder && existsSync(folder)) refuse(`${folder} exists already`);
  if (folder) mkdirSync(folder, { recursive: true });
  const start = performance.now();
  const lab = generate(seed, days);
  const explainer = explain ? newExplainer(lab) : null;
  const replayed = await replay(lab, { folder, watch: explainer?.watch });
  const result = score(lab, replayed);
  scores.push(result);
  const red = lab.builds.filter((build) => build.result !== "success").length;
  console.log(
    `seed ${seed}: ${lab.commits.length} commits, ${lab.breaks.length} breaks, ${lab.builds.length} builds (${red} red);`,
    `${result.daemon.wrong.length} wrong, ${result.daemon.untold.length} untold; ${((performance.now() - start) / 1000).toFixed(1)} s`,
  );
  const { waiting, error, set_aside } = replayed.status;
  if (waiting || error || set_aside?.length)
    console.log(`  not all triaged: ${JSON.stringify({ waiting, error, set_aside })}`);
  for (const text of explainer?.explain(replayed, result) ?? []) console.log(text);
}
console.log();
report(scores);
