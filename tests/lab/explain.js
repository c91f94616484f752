// Says why a comment was wrong or a culprit untold, from the verdicts that the daemon held then.

import { causeOf, shownBreaks } from "./score.js";

const describe = (cause) =>
  cause.culprit === undefined
    ? cause.id
    : `${cause.id}: ${cause.kind}${cause.relanded ? " (bad reland)" : ""}, ${cause.traced ? "traced" : "untraced"}, ${cause.where}`;

const nameOf = ({ builder, number }) => `${builder.name}/${number}`;

export function newExplainer(lab) {
  const whenBlamed = new Map();
  const beforeFix = new Map();
  const waiting = shownBreaks(lab);

  /** Notes the incident behind each new comment, and each break's failure just before its fix. */
  async function watch(api, time) {
    for (const { commit, incident } of (await api.call("comments?limit=4")).items)
      if (!whenBlamed.has(commit)) whenBlamed.set(commit, await api.call(`incidents/${incident}`));
    for (const { cause, deadline, showing } of waiting) {
      if (deadline > time || beforeFix.has(cause)) continue;
      const reported = await api.failuresOf(showing[0]);
      beforeFix.set(
        cause,
        reported.find((failure) => causeOf(showing[0], failure) === cause),
      );
    }
  }

  function explain({ hashes, failures }, { daemon }) {
    const commitLine = (index) => {
      const { role, resembles, subject } = lab.commits[index];
      return `commit ${index} ${hashes[index].slice(0, 10)} (${role}${resembles ? `: ${resembles}` : ""}) ${subject}`;
    };
    const verdictLines = (verdict, wanted) => [
      `  verdict: ${verdict.cause} ${verdict.confidence?.toFixed(2)}, range of ${verdict.range_size}: ${verdict.reason}`,
      ...verdict.suspects.flatMap(({ commit, probability, evidence }, rank) =>
        rank < 3 || wanted.includes(hashes.indexOf(commit))
          ? [
              `  #${rank + 1} at ${probability.toFixed(2)}: ${commitLine(hashes.indexOf(commit))}`,
              ...evidence.map((sentence) => `      ${sentence}`),
            ]
          : [],
      ),
    ];

    function wrong({ commit, index, state, incident: id }) {
      const incident = whenBlamed.get(commit);
      const blamed = incident?.failure;
      const sightings = [...failures].flatMap(([build, reported]) =>
        reported
          .filter((failure) =>
            blamed
              ? failure.signature === blamed.signature &&
                failure.test === blamed.test &&
                build.finished <= incident.last_seen &&
                build.finished >= incident.first_seen
              : failure.incident === id,
          )
          .map((failure) => ({ build, cause: causeOf(build, failure) })),
      );
      const causes = [...new Set(sightings.map(({ cause }) => cause))].filter(Boolean);
      return [
        `seed ${lab.seed} WRONG (${state}), incident ${id}: ${commitLine(index)}`,
        `  really: ${causes.map(describe).join("; ") || "not matched"}`,
        `  seen in: ${sightings
          .slice(0, 4)
          .map(({ build }) => `${nameOf(build)} at commit ${build.revision}`)
          .join(", ")}`,
        ...(incident
          ? [
              `  failure: ${blamed.test ?? blamed.file}: ${blamed.summary}`,
              ...verdictLines(
                incident.verdict,
                causes.map((cause) => cause.culprit),
              ),
            ]
          : []),
      ];
    }

    function untold({ cause, showing, range, candidates, withinWiderReach }) {
      const failure = beforeFix.get(cause);
      const builders = new Set(showing.map((build) => build.builder)).size;
      const late = daemon.comments.some(({ index }) => index === cause.culprit);
      return [
        `seed ${lab.seed} UNTOLD${late ? " (told late)" : ""}${withinWiderReach ? "" : " (above both ceilings)"} ${describe(cause)}`,
        `  ${showing.length} builds on ${builders} builders before the fix, first ${nameOf(showing[0])}; smallest range ${range}, of which ${candidates} could matter`,
        ...(failure?.verdict
          ? [
              `  failure, incident ${failure.incident}: ${failure.test ?? failure.file}: ${failure.summary}`,
              ...verdictLines(failure.verdict, [cause.culprit]),
            ]
          : ["  the daemon reported no such failure"]),
      ];
    }

    const retracted = ({ index, incident }) => [
      `seed ${lab.seed} RETRACTED though right, incident ${incident}: ${commitLine(index)}`,
    ];
    return [
      ...daemon.wrong.map(wrong),
      ...daemon.untold.map(untold),
      ...daemon.retractedCulprits.map(retracted),
    ].map((lines) => `${lines.join("\n")}\n`);
  }

  return { watch, explain };
}
