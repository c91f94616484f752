// "What is broken now?", and the list of all incidents behind it.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { useList } from "../api";
import { countOf } from "../format";
import { Choice, Filter } from "../parts/filters";
import { byUrgency, causes, IncidentRows, IncidentSection } from "../parts/incident_rows";
import { Legend } from "../parts/marks";
import { Calm, Loaded, More, NoMatch } from "../parts/states";
import { CatchUp, Steady, useSteady } from "../parts/steady";
import { type Query, withQuery } from "../paths";
import { param, useTitle } from "../router";
import type { Api } from "../types";

type Incident = Api["Incident"];

const states: Api["IncidentState"][] = ["open", "reverted", "fixed", "disabled", "quiet"];
const recent = 14;

const filters = (): Query =>
  Object.fromEntries(
    ["q", "cause", "state", "builder", "area"].map((name) => [name, param(name).trim()]),
  );
const isFiltered = (): boolean => Object.values(filters()).some(Boolean);

function Scope(): JSX.Element {
  return (
    <>
      {["builder", "area"].map(
        (name) =>
          param(name) && (
            <span class="tag" key={name}>
              {name}: {param(name)}
            </span>
          ),
      )}
    </>
  );
}

function Fold({ title, incidents }: { title: string; incidents: Incident[] }): JSX.Element | null {
  return incidents.length === 0 ? null : (
    <details class="fold" open={isFiltered()}>
      <summary data-row>
        {title} <span class="count">{incidents.length}</span>
      </summary>
      <IncidentRows incidents={incidents} />
    </details>
  );
}

const idOf = ({ id }: Incident): number => id;

function group(open: Incident[]): Incident[][] {
  const groups: [Incident[], Incident[], Incident[]] = [[], [], []];
  for (const incident of [...open].sort(byUrgency))
    groups[incident.verdict.cause === "flaky" ? 2 : incident.muted_until ? 1 : 0].push(incident);
  return groups;
}

export function NowPage(): JSX.Element {
  const open = useList<Incident>(
    "/incidents",
    { ...filters(), state: "open", recent, limit: 500 },
    Infinity,
  );
  const newest = useList<Incident>("/incidents", { ...filters(), state: "", recent, limit: 30 });
  const over = (newest.data ?? []).filter(({ state }) => state !== "open").slice(0, 5);
  const area = useRef<HTMLDivElement>(null);
  const latest = group(open.data ?? []);
  const { groups, catchUp } = useSteady(
    [...latest, over],
    `${open.path} ${newest.path}`,
    idOf,
    area,
  );
  const [broken = [], muted = [], flakes = [], ended = []] = groups;
  const regressions = latest[0]?.filter(({ verdict }) => verdict.cause === "regression").length;
  useTitle(regressions ? `Now (${countOf(regressions, "regression")})` : "Now");
  return (
    <div ref={area}>
      <div class="bar top">
        <h1>Failing now</h1>
        <Scope />
        <CatchUp onClick={catchUp} />
        <Filter label="Filter by test or error" />
        <Choice name="cause" label="Cause" values={causes} />
      </div>
      <Loaded live={open}>
        {() => (
          <>
            {broken.length > 0 && <IncidentRows incidents={broken} />}
            {isFiltered() && groups.flat().length === 0 && <NoMatch />}
            {!isFiltered() && broken.length === 0 && (
              <Calm
                stale={open.error !== undefined}
                title={
                  muted.length + flakes.length > 0 ? "Nothing new is failing" : "Nothing is failing"
                }
              >
                A break appears here as soon as a builder shows it. See how{" "}
                <a href="/builders">the builders</a> are doing.
              </Calm>
            )}
            <Fold title="Muted" incidents={muted} />
            <Fold title="Flakes" incidents={flakes} />
            <IncidentSection title="Recently over" incidents={ended} />
            {groups.flat().length > 0 && (
              <p class="bar">
                <a href={withQuery("/incidents", filters())}>All incidents</a>
                <Legend />
              </p>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

export function IncidentsPage(): JSX.Element {
  useTitle("Incidents");
  const list = useList<Incident>("/incidents", { ...filters(), recent, limit: 50 });
  return (
    <>
      <div class="bar top">
        <h1>All incidents</h1>
        <Scope />
        <Filter label="Filter by test or error" />
        <Choice name="cause" label="Cause" values={causes} />
        <Choice name="state" label="State" values={states} />
      </div>
      <Loaded live={list}>
        {(incidents) => {
          if (incidents.length > 0)
            return (
              <Steady rows={incidents} subject={list.path} keyOf={idOf}>
                {(rows) => <IncidentRows incidents={rows} />}
              </Steady>
            );
          return isFiltered() ? (
            <NoMatch />
          ) : (
            <Calm title="Nothing has failed">Incidents stay here once they are over.</Calm>
          );
        }}
      </Loaded>
      <More list={list} />
    </>
  );
}
