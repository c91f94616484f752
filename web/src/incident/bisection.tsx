// An incident's bisection: its probes, its start and stop, and the command to run one yourself.

import type { JSX } from "preact";
import { countOf } from "../format";
import { CommitLink } from "../parts/links";
import { Badge, type Look } from "../parts/marks";
import { Ago, Command, Sentence } from "../parts/text";
import { WriteButton } from "../parts/write";
import { buildPath } from "../paths";
import type { Api } from "../types";

const results: Record<string, Look> = {
  good: ["✓", "green", "good"],
  bad: ["✕", "red", "bad"],
  skip: ["–", "grey", "skip"],
};

function ProbeRow({ probe }: { probe: Api["Probe"] }): JSX.Element {
  const { builder, number, result, state } = probe;
  return (
    <li class="bar">
      <CommitLink commit={probe.commit} />
      <Badge look={results[result ?? ""] ?? ["…", "grey", state]} />
      {number !== null && result !== null ? (
        <a href={buildPath(builder, number)}>
          {builder} #{number}
        </a>
      ) : (
        builder
      )}
      <span class="muted push">
        <Ago time={probe.asked_at} />
      </span>
    </li>
  );
}

export function Bisection({ incident }: { incident: Api["IncidentDetail"] }): JSX.Element | null {
  const { state, note, can_start, runner, probes, runs_left, budget, command } = incident.bisection;
  if (state === "none" && !command && !can_start) return null;
  const path = `/incidents/${incident.id}/bisection`;
  const wanted = incident.verdict.cause === "unknown" || state !== "none";
  return (
    <details class="fold" open={wanted}>
      <summary>Bisection{state !== "none" && <span class="tag">{state}</span>}</summary>
      <div class="bar">
        <span class="muted">
          {note && <Sentence text={note} />}
          {runs_left !== null &&
            ` About ${countOf(Math.max(1, Math.ceil(runs_left)), "more probe")}.`}
          {budget && ` ${budget.left} of today's ${budget.daily} probes are left.`}
        </span>
        {can_start && (
          <WriteButton label="Start bisecting" title="Start a bisection" path={path}>
            <p>The runner “{runner}” builds commits of the range until one stands out.</p>
          </WriteButton>
        )}
        {state === "running" && (
          <WriteButton
            label="Stop bisecting"
            title="Stop the bisection"
            path={path}
            method="DELETE"
          >
            <p>Its running probes are cancelled, and the finished ones still count.</p>
          </WriteButton>
        )}
      </div>
      {probes.length > 0 && (
        <ol class="rows" aria-label="Probes">
          {probes.map((probe, i) => (
            <ProbeRow key={i} probe={probe} />
          ))}
        </ol>
      )}
      {command && <Command title="Bisect it yourself" text={command} />}
    </details>
  );
}
