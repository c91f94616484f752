// Incidents, one to a row.

import type { JSX } from "preact";
import { blamedBy, countOf, percent, subjectOf, whole } from "../format";
import type { Api } from "../types";
import { BuilderLink, Cite, CommitLink } from "./links";
import { Badge, causeLooks, Strip } from "./marks";
import { Ago, Path, Sentence } from "./text";

type Incident = Api["Incident"];

export const causes = Object.keys(causeLooks) as Api["Cause"][];

/** Regressions first, and the newest first within a cause. */
export const byUrgency = (a: Incident, b: Incident): number =>
  causes.indexOf(a.verdict.cause) - causes.indexOf(b.verdict.cause) || b.id - a.id;

export function Title({ incident, most }: { incident: Incident; most?: number }): JSX.Element {
  const subject = subjectOf(incident.failure);
  if (subject === null) return <Sentence text={incident.failure.summary} />;
  const many =
    incident.finding_count > 1 && ["regression", "unknown"].includes(incident.verdict.cause);
  return (
    <>
      <Path path={subject} most={most} />
      {many && <span class="nowrap"> and {whole(incident.finding_count - 1)} more</span>}
    </>
  );
}

function Blame({ verdict }: { verdict: Api["Verdict"] }): JSX.Element {
  const blamed = blamedBy(verdict);
  const [leading] = verdict.suspects;
  if (blamed)
    return (
      <>
        <div class="clamp">
          <CommitLink commit={blamed.commit} /> {blamed.title}
        </div>
        <div class="muted">
          {percent(blamed.probability)} · {blamed.author}
        </div>
      </>
    );
  if (verdict.cause !== "unknown") return <span class="muted">No commit</span>;
  return (
    <div class="muted">
      {verdict.range_size > 0
        ? `Not settled among ${countOf(verdict.range_size, "commit")}`
        : "Range not known"}
      {leading && leading.probability >= 0.1 && (
        <div>
          Likeliest: <Cite change={leading} />, {percent(leading.probability)}
        </div>
      )}
    </div>
  );
}

function Row({ incident }: { incident: Incident }): JSX.Element {
  const { builders, failure, recent } = incident;
  return (
    <li class={incident.state === "open" ? "incident" : "incident over"}>
      <div>
        <Badge look={causeLooks[incident.verdict.cause]} />
        <div class="muted">
          <Ago time={incident.first_seen} />
        </div>
      </div>
      <div>
        <a href={`/incidents/${incident.id}`} data-row>
          <Title incident={incident} />
        </a>
        {incident.state !== "open" && <span class="tag">{incident.state}</span>}
        {incident.muted_until !== null && <span class="tag">muted</span>}
        {subjectOf(failure) !== null && (
          <div class="muted clamp">
            <Sentence text={failure.summary} />
          </div>
        )}
      </div>
      <div>
        <Blame verdict={incident.verdict} />
      </div>
      <div>
        <div class="muted">
          <BuilderLink name={recent?.builder ?? builders[0] ?? ""} />
          {builders.length > 1 && (
            <span class="nowrap" title={builders.join("\n")}>
              {" "}
              and {builders.length - 1} more
            </span>
          )}
        </div>
        {recent && <Strip {...recent} />}
      </div>
    </li>
  );
}

export function IncidentRows({ incidents }: { incidents: Incident[] }): JSX.Element {
  return (
    <ul class="rows">
      {incidents.map((incident) => (
        <Row key={incident.id} incident={incident} />
      ))}
    </ul>
  );
}

/** Nothing when there are none. */
export function IncidentSection(props: {
  title: string;
  incidents: Incident[];
}): JSX.Element | null {
  return props.incidents.length === 0 ? null : (
    <section>
      <h2>
        {props.title} <span class="count">{props.incidents.length}</span>
      </h2>
      <IncidentRows incidents={props.incidents} />
    </section>
  );
}
