// Scores comments against the generator's truth, and plays the llvm-ci rule for comparison.

import { symptomsOn } from "./builds.js";
import { needs } from "./layout.js";

/** llvm-ci comments when a builder goes from green to red with exactly one change, which has a PR. */
export function llvmCiComments({ builds }) {
  const results = new Map();
  const comments = [];
  for (const { builder, number, result, changes, finished } of builds) {
    const wasGreen = results.get(`${builder.name}/${number - 1}`) === "success";
    if (wasGreen && result === "failure" && changes.length === 1 && changes[0].pr)
      comments.push({ index: changes[0].index, created_at: finished });
    results.set(`${builder.name}/${number}`, result);
  }
  return comments;
}

/** Whether a commit changes the failing test, or code that the failing project is built from. */
function couldBreak({ files }, { phase, symptoms: [{ test, site }] }) {
  const { project, backend } = (test ?? site.file).component;
  const projects = [project, ...needs[project], ...(phase.endsWith("2") ? ["clang"] : [])];
  return files.some(({ path }) => {
    if (/\/(test|unittests|docs|utils)\//.test(path)) return path === test?.path;
    const target = path.match(/lib\/Target\/(\w+)/)?.[1];
    return projects.includes(path.split("/")[0]) && !(backend && target && target !== backend);
  });
}

/** The breaks that a build showed before their fix landed, each with what the builds allowed. */
export function shownBreaks({ breaks, builds, commits }) {
  return breaks.flatMap((cause) => {
    const deadline = cause.fix === null ? Infinity : commits[cause.fix].time;
    const inTime = builds.filter((build) => build.finished < deadline);
    const showing = inTime.filter((build) =>
      build.failures.some((failure) => failure.cause === cause),
    );
    if (!showing.length) return [];
    const cleared = ({ builder, revision, phases }) =>
      revision < cause.culprit &&
      symptomsOn(builder, cause).length &&
      phases.some(
        ({ name, fault, failures }) =>
          name === cause.phase && !fault && !(name.startsWith("build") && failures.length),
      );
    const good = Math.max(0, ...inTime.filter(cleared).map((build) => build.revision));
    const range = Math.min(...showing.map((build) => build.revision)) - good;
    const candidates = commits
      .slice(good + 1, good + range + 1)
      .filter((commit) => commit.index === cause.culprit || couldBreak(commit, cause)).length;
    // One pass clears nobody of an intermittent failure.
    const reach = (size) => cause.traced || (size === 1 && showing.length > 1 && cause.rate === 1);
    return [
      {
        cause,
        deadline,
        showing,
        range,
        candidates,
        withinReach: reach(range),
        withinWiderReach: reach(candidates),
      },
    ];
  });
}

export function scoreComments(lab, shown, comments) {
  const culprits = new Set(lab.breaks.map((cause) => cause.culprit));
  const told = ({ cause, deadline }) =>
    comments.some(({ index, created_at }) => index === cause.culprit && created_at < deadline);
  return {
    comments,
    wrong: comments.filter(({ index }) => !culprits.has(index)),
    retractedCulprits: comments.filter(
      ({ index, state }) => culprits.has(index) && state === "retracted",
    ),
    told: shown.filter(told),
    untold: shown.filter((item) => !told(item)),
  };
}

/** The true cause of a failure that the daemon reports in `build`, if it can be told. */
export function causeOf(build, { test, file }) {
  const path = file?.replaceAll("\\", "/");
  const match = build.failures.find(({ symptom }) =>
    symptom.test
      ? symptom.test.name === test
      : symptom.site && path?.endsWith(symptom.site.file.path),
  );
  const untested = build.failures.filter(({ symptom }) => !symptom.test);
  return (match ?? (!test && untested.length === 1 ? untested[0] : null))?.cause;
}

/** For each true cause, the incidents that hold its failures, and how many of those hold another's. */
export function grouping(failures) {
  const byCause = new Map();
  const byIncident = new Map();
  for (const [build, reported] of failures)
    for (const failure of reported) {
      const cause = causeOf(build, failure);
      if (!cause || failure.incident === null) continue;
      if (!byCause.has(cause.id)) byCause.set(cause.id, { cause, incidents: new Set() });
      byCause.get(cause.id).incidents.add(failure.incident);
      byIncident.set(
        failure.incident,
        (byIncident.get(failure.incident) ?? new Set()).add(cause.id),
      );
    }
  return [...byCause.values()].map(({ cause, incidents }) => ({
    cause,
    incidents: incidents.size,
    mixed: [...incidents].some((id) => byIncident.get(id).size > 1),
  }));
}

export function score(lab, replayed) {
  const shown = shownBreaks(lab);
  return {
    shown,
    daemon: scoreComments(lab, shown, replayed.comments),
    llvmCi: scoreComments(lab, shown, llvmCiComments(lab)),
    groups: grouping(replayed.failures),
  };
}
