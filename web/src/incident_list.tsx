// The first page: what is broken now, and what was.

import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { get, getAll, useLive } from "./api";
import { countOf, percent, subjectOf } from "./format";
import { Ago, CauseBadge, CommitLink, LoadState, Sentence, StatusContext, Title } from "./parts";
import type { Cause, Incident, Page } from "./types";

const urgency: Cause[] = ["regression", "unknown", "infra", "unrelated", "flaky"];

interface Lists {
  open: Incident[];
  over: Incident[];
}

async function load(): Promise<Lists> {
  const [open, newest] = await Promise.all([
    getAll<Incident>("incidents?state=open&limit=1000"),
    get<Page<Incident>>("incidents?limit=50"),
  ]);
  open.sort((a, b) => urgency.indexOf(a.verdict.cause) - urgency.indexOf(b.verdict.cause));
  return { open, over: newest.items.filter((incident) => incident.state !== "open") };
}

function Blame({ incident }: { incident: Incident }): JSX.Element {
  const { cause, suspects, range_size } = incident.verdict;
  const [suspect] = suspects;
  if (cause === "regression" && suspect)
    return (
      <>
        <CommitLink commit={suspect.commit} /> {suspect.title}{" "}
        <span class="muted">{percent(suspect.probability)}</span>
      </>
    );
  if (cause !== "unknown") return <span class="muted">No commit</span>;
  return (
    <span class="muted">
      {range_size > 0 ? `Not settled among ${countOf(range_size, "commit")}` : "Range not known"}
    </span>
  );
}

function Row({ incident }: { incident: Incident }): JSX.Element {
  const { builders, failure } = incident;
  return (
    <li class="incident">
      <div>
        <CauseBadge cause={incident.verdict.cause} />
        {incident.state !== "open" && <div class="muted">{incident.state}</div>}
      </div>
      <div>
        <a href={`/incidents/${incident.id}`}>
          <Title incident={incident} />
        </a>
        {subjectOf(failure) !== null && (
          <div class="muted">
            <Sentence text={failure.summary} />
          </div>
        )}
      </div>
      <div>
        <Blame incident={incident} />
      </div>
      <div class="muted">
        <div title={builders.join("\n")}>
          {builders.length === 1 ? builders[0] : countOf(builders.length, "builder")}
        </div>
        first seen <Ago time={incident.first_seen} />
      </div>
    </li>
  );
}

function Section({ title, items }: { title: string; items: Incident[] }): JSX.Element | null {
  return items.length === 0 ? null : (
    <section>
      <h2>
        {title} <span class="muted">{items.length}</span>
      </h2>
      <ul class="rows">
        {items.map((incident) => (
          <Row key={incident.id} incident={incident} />
        ))}
      </ul>
    </section>
  );
}

function Calm(): JSX.Element | null {
  const status = useContext(StatusContext);
  if (!status) return null;
  if (status.builds > 0) return <p class="empty">No break is open.</p>;
  return (
    <p class="empty">
      No builds yet.{" "}
      {status.buildbot ? (
        "They appear here as the Buildbot finishes them."
      ) : (
        <Sentence text="Start the daemon with `--buildbot URL`, or send builds to `POST /api/v1/builds`." />
      )}
    </p>
  );
}

export function IncidentList(): JSX.Element {
  const live = useLive(load);
  const open = live.data?.open ?? [];
  const broken = open.filter((incident) => incident.verdict.cause !== "flaky");
  return (
    <>
      <h1>Incidents</h1>
      <LoadState live={live} />
      {live.data && !live.error && broken.length === 0 && <Calm />}
      <Section title="Open" items={broken} />
      <Section title="Flakes" items={open.filter(({ verdict }) => verdict.cause === "flaky")} />
      <Section title="Recently over" items={live.data?.over ?? []} />
    </>
  );
}
