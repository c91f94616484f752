// One build: what its failures were put down to, and its steps with their logs.

import type { JSX } from "preact";
import { useLive } from "../api";
import { size } from "../format";
import { FailureList } from "../parts/failure_list";
import { byUrgency, IncidentSection } from "../parts/incident_rows";
import { BuilderLink, CommitLink, Outside } from "../parts/links";
import { ResultBadge } from "../parts/marks";
import { Loaded } from "../parts/states";
import { Ago } from "../parts/text";
import { buildPath, logPath } from "../paths";
import { useTitle } from "../router";
import type { Api } from "../types";

type Build = Api["BuildDetail"];

const placements: Record<Build["placement"], string> = {
  placed: "",
  queued: "It has not been triaged yet.",
  waiting: "It is not triaged until the repository has its revision.",
  "other-branch": "It built another branch, so it is no evidence and causes no comment.",
  "no-revision": "It names no revision, so it is no evidence.",
  probe: "It is a bisection's probe, and counts for nothing else.",
};

function Steps({ build }: { build: Build }): JSX.Element {
  return (
    <section>
      <h2>Steps</h2>
      {build.steps.length === 0 && (
        <p class="muted">Its steps were not read, since triage did not need them.</p>
      )}
      <ul class="rows">
        {build.steps.map(({ name, result, log_bytes, log_expired, truncated }) => (
          <li key={name} class="bar">
            <ResultBadge result={result} />
            {log_bytes > 0 && !log_expired ? (
              <a href={logPath(build.builder, build.number, { step: name })} data-row>
                {name}
              </a>
            ) : (
              name
            )}
            <span class="muted push">
              {log_bytes > 0 ? size(log_bytes) : "no log stored"}
              {log_expired && ", expired"}
              {truncated && ", cut short"}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function BuildPage({ builder, number }: { builder: string; number: string }): JSX.Element {
  useTitle(`${builder} #${number}`);
  const path = buildPath(builder, number);
  const live = useLive<Build>(`${path}?failures=0`);
  return (
    <Loaded live={live} page="build">
      {(build) => (
        <>
          <h1>
            <BuilderLink name={builder} /> #{build.number}
          </h1>
          <div class="bar muted">
            <ResultBadge result={build.result} />
            {build.revision && build.placement === "placed" && (
              <CommitLink commit={build.revision} />
            )}
            <span>
              <Ago time={build.finished_at} />
              {build.worker && ` on ${build.worker}`}
            </span>
            <Outside url={build.url}>Buildbot</Outside>
          </div>
          {placements[build.placement] && <p class="notice">{placements[build.placement]}</p>}
          <IncidentSection title="Why it failed" incidents={[...build.incidents].sort(byUrgency)} />
          {build.failure_count > 0 && <FailureList owner={path} count={build.failure_count} />}
          <Steps build={build} />
        </>
      )}
    </Loaded>
  );
}
