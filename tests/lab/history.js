// The commits of the main branch: ordinary work, breaks, and their reverts, fixes and relands.
// A message cites commit N as {N:digits}, because hashes exist only once git has the commits.

import { newBreaks } from "./breaks.js";
import { day, epoch, hour, minute, rates } from "./rates.js";
import { insert, textAt } from "./tree.js";

/** When ordinary commits land: more by day than by night, and sometimes several in a few minutes. */
function arrivals(random, end) {
  const times = [];
  const mean = (day / rates.commitsPerDay) * (1 + rates.burst * 3) * 1.07;
  for (let time = epoch; time < end; ) {
    time += random.exponential(mean / 1.5);
    if (!random.chance((1 + 0.5 * Math.sin((2 * Math.PI * (time - epoch)) / day)) / 1.5)) continue;
    times.push(time);
    if (random.chance(rates.burst))
      for (let n = random.int(1, 5); n > 0; n--) times.push(time + random.between(10, 4 * minute));
  }
  return times.filter((time) => time < end).sort((a, b) => a - b);
}

export function newHistory(world, end) {
  const { random, words, tree, edits } = world;
  const { pick, chance } = random;
  const nextBreak = newBreaks(world);
  const commits = [];
  const breaks = [];
  const agenda = [];
  let now = epoch;
  let lastPullRequest = 140_000;

  function land(
    { title, lines, body = "", role = "ordinary", resembles },
    pullRequestRate = rates.withPullRequest,
  ) {
    const index = commits.length;
    for (const line of lines) line.flips.push(index);
    const files = [...new Set(lines.map((line) => line.file))].map((file) => ({
      path: file.path,
      text: textAt(file, index),
    }));
    lastPullRequest += random.int(1, 4);
    const pr = chance(pullRequestRate) ? lastPullRequest : null;
    const time = Math.max(Math.round(now), (commits.at(-1)?.time ?? 0) + 1);
    const projects = [...new Set(files.map(({ path }) => path.split("/")[0]))];
    const subject = pr ? `${title} (#${pr})` : title;
    commits.push({
      index,
      time,
      title,
      subject,
      body,
      pr,
      role,
      resembles,
      files,
      projects,
      author: random.int(1, 80),
    });
    return commits[index];
  }

  function later(median, action) {
    const delay = Math.min(Math.max(random.logNormal(median, 0.8), 15 * minute), 48 * hour);
    agenda.push({ time: now + delay, action });
    agenda.sort((a, b) => a.time - b.time);
  }

  function revert({ index, title, subject, pr }, lines) {
    const spellings = [
      [`Revert "${subject}"`, `This reverts commit {${index}:40}.`],
      [`Revert "${subject}"`, `This reverts commit {${index}:40}.\n\nIt broke some buildbots.`],
      [`Revert {${index}:12} "${title}"`, "It makes the bots fail."],
      pr && [`Revert "${title}"`, `Reverts llvm/llvm-project#${pr}`],
      pr && [`Revert "${title}"`, `Reverts llvm/llvm-project#${pr}\n\nBuildbot failures.`],
      pr && [
        `${title.match(/^\[.*?\] /)?.[0] ?? ""}Revert #${pr}`,
        "Backing this out while I investigate.",
      ],
    ];
    const [text, body] = pick(spellings.filter(Boolean));
    return land({ title: text, body, lines, role: "revert" }, 0.6);
  }

  function reland(plan, original, reverting) {
    const { index, title, subject } = original;
    const [text, body] = pick([
      [`Reapply "${subject}"`, `This reverts commit {${reverting.index}:40}.`],
      [`Reland "${title}"`, `This relands {${index}:12} with a fix.`],
      [`Reland ${title}`, ""],
      [`Recommit "${subject}"`, `The first attempt was reverted in {${reverting.index}:12}.`],
      [`Revert "${reverting.subject}"`, `This reverts commit {${reverting.index}:40}.`],
    ]);
    const lines = [...plan.lines, ...mend(plan)];
    const bad = chance(rates.badReland) && now < end - rates.quietEnd;
    const commit = land({ title: text, body, lines, role: bad ? "bad reland" : "reland" });
    if (bad) record({ ...plan, lines, relanded: true }, commit);
  }

  /** The lines of an attempt to put a break right. */
  function mend({ symptoms, lines, component }) {
    const [{ test, site }] = symptoms;
    if (test?.checks && (chance(0.5) || lines.every((line) => line.file === test)))
      return symptoms.flatMap((symptom) => edits.editTest(symptom.test));
    const changed = component.functions.filter((fn) => lines.some((line) => line.file === fn.file));
    return edits.editFunction(
      symptoms[0].shape === "compile" ? site : pick(changed.length ? changed : component.functions),
    );
  }

  function repair(plan, commit) {
    const { test } = plan.symptoms[0];
    const tag = `[${plan.component.tag}]`;
    if (chance(rates.revert)) {
      const reverting = revert(commit, plan.lines);
      if (chance(rates.reland)) later(rates.relandDelay, () => reland(plan, commit, reverting));
      return reverting;
    }
    if (plan.symptoms.length === 1 && test?.checks && chance(rates.disable)) {
      test.disabled = commits.length;
      const lines = insert(test.lines[0], "; UNSUPPORTED: true");
      return land(
        { title: `${tag} Disable ${test.path.split("/").at(-1)} for now`, lines, role: "disable" },
        0.5,
      );
    }
    const what = test ? "test" : "build";
    const cited = commit.pr && chance(0.6) ? `#${commit.pr}` : `{${commit.index}:12}`;
    const [title, body] = pick([
      [`${tag} Fix ${what} after ${cited}`, ""],
      [`${tag} Fix buildbot failure`, `Follow-up to ${cited}.`],
      [`${tag} Fix ${what}`, `The failure was introduced by ${cited}.`],
      [`${tag} Unbreak the ${what}`, ""],
    ]);
    return land({ title, body, lines: mend(plan), role: "fix" }, 0.5);
  }

  function record(plan, commit) {
    const {
      kind,
      traced,
      phase,
      where,
      rate,
      symptoms,
      component,
      partner = null,
      relanded = false,
    } = plan;
    const cause = {
      id: `commit ${commit.index}`,
      kind,
      traced,
      phase,
      where,
      rate,
      symptoms,
      component,
      partner,
      relanded,
      culprit: commit.index,
      fix: null,
    };
    breaks.push(cause);
    const wide = ["everywhere", "assertions"].includes(where) && !phase.endsWith("2");
    const { everywhere, somewhere, intermittent } = rates.repairDelay;
    later(rate < 1 ? intermittent : wide ? everywhere : somewhere, () => {
      cause.fix = repair(plan, commit).index;
    });
  }

  function ordinary() {
    const change = edits.ordinary();
    const commit = land(change);
    // Some commits are reverted for reasons that no builder sees.
    if (chance(rates.innocentRevert)) later(6 * hour, () => revert(commit, change.lines));
  }

  /** The next few commits: a break, perhaps with a lookalike beside it or a conflicting PR before it. */
  function breakingRun() {
    const plan = nextBreak();
    const run = [() => record(plan, land({ ...plan, role: "culprit" }))];
    if (plan.earlier) {
      if (chance(0.5)) run.unshift(ordinary);
      run.unshift(() => {
        const title = `[${plan.component.tag}] ${words.title()}`;
        plan.partner = land({
          title,
          lines: plan.earlier,
          role: "earlier half of a conflict",
        }).index;
      });
    }
    if (chance(rates.lookalike)) {
      const isNew = plan.symptoms[0].test?.lines[0].flips.length === 0;
      const symptom = isNew ? { test: { component: plan.component } } : plan.symptoms[0];
      const beside = [() => land({ ...edits.lookalike(symptom), role: "lookalike" })];
      if (chance(0.3)) beside.unshift(ordinary);
      if (chance(0.5)) run.push(...beside);
      else run.unshift(...beside.reverse());
    }
    return run;
  }

  land({ title: "Start the lab", lines: tree.lines }, 0);
  const queue = [];
  for (const time of arrivals(random, end)) {
    while (agenda[0]?.time <= time) {
      const due = agenda.shift();
      now = due.time;
      due.action();
    }
    now = time;
    const open = now > epoch + rates.quietStart && now < end - rates.quietEnd;
    if (open && chance(rates.breaking)) queue.push(...breakingRun());
    (queue.shift() ?? ordinary)();
  }
  return { commits, breaks };
}
