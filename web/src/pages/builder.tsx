// "Is my builder healthy?": its flakes, machine faults and lag, now and over time.

import type { JSX } from "preact";
import { useLive } from "../api";
import { countOf, duration, rate, whole } from "../format";
import { Figures } from "../parts/figures";
import { chosenDays, PeriodChoice } from "../parts/filters";
import { byUrgency, IncidentSection } from "../parts/incident_rows";
import { CommitLink, Outside } from "../parts/links";
import { ResultBadge, type Tone } from "../parts/marks";
import { Plot } from "../parts/plot";
import { Loaded } from "../parts/states";
import { Steady } from "../parts/steady";
import { Ago } from "../parts/text";
import { builderPath, buildPath, withQuery } from "../paths";
import { useTitle } from "../router";
import type { Api } from "../types";

type Builder = Api["BuilderDetail"];

/** What is the owner's to mend comes first. A commit's break says nothing about the machine. */
function answerOf({ health, incidents, last_build }: Builder): [Tone, string, string] {
  const open = incidents.filter(({ state }) => state === "open");
  const count = (...causes: Api["Cause"][]): number =>
    open.filter(({ verdict }) => causes.includes(verdict.cause)).length;
  if (health.stale_workers.length > 0)
    return [
      "violet",
      "A worker needs cleaning",
      `${health.stale_workers.join(", ")} keeps failing where other workers pass.`,
    ];
  if (count("infra") > 0)
    return ["violet", "It has a machine fault", "No commit caused it, and no contributor is told."];
  if (last_build && !["success", "warnings", "failure"].includes(last_build.result))
    return ["amber", "Its last build did not finish", `The result was “${last_build.result}”.`];
  if (count("unknown", "unrelated") > 0)
    return [
      "amber",
      "It has a failure that no commit is blamed for",
      "The builder may be the cause; see the incidents below.",
    ];
  if (count("flaky") > 0)
    return [
      "amber",
      `It has ${countOf(count("flaky"), "open flake")}`,
      `Flakes struck ${rate(health.flake_rate)} of its builds in 7 days.`,
    ];
  if (count("regression") > 0)
    return ["grey", "A commit broke it", "No machine fault or flake is open."];
  if (health.builds === 0)
    return ["amber", "It has not built for 7 days", "Its worker may be offline."];
  if (last_build?.result === "failure")
    return ["grey", "Its last build failed", "No incident is open for it."];
  return ["green", "It is healthy", "No machine fault, flake or break is open."];
}

function History({ name }: { name: string }): JSX.Element {
  const live = useLive<Api["BuilderHistory"]>(
    withQuery(`${builderPath(name)}/history`, { days: chosenDays() }),
  );
  const shares = [
    ["Red builds", "failed_builds", "red"],
    ["Flakes", "flaky_builds", "amber"],
    ["Machine faults", "machine_faults", "violet"],
  ] as const;
  return (
    <section>
      <div class="bar spread">
        <h2>Over time</h2>
        <PeriodChoice />
      </div>
      <Loaded live={live}>
        {({ periods }) => (
          <div class="plots">
            {shares.map(([title, key, tone]) => (
              <Plot
                key={key}
                title={title}
                tone={tone}
                format={rate}
                leastTop={0.25}
                bars={periods.map((period) => ({
                  start: period.start,
                  value: period.builds > 0 ? period[key] / period.builds : null,
                  detail: `${period[key]} of ${countOf(period.builds, "build")}`,
                }))}
              />
            ))}
            <Plot
              title="Lag"
              tone="grey"
              format={duration}
              leastTop={1800}
              bars={periods.map(({ start, lag_seconds, builds }) => ({
                start,
                value: lag_seconds,
                detail: `the median of ${countOf(builds, "build")}`,
              }))}
            />
          </div>
        )}
      </Loaded>
    </section>
  );
}

function Builds({ builds }: Pick<Builder, "builds">): JSX.Element {
  return (
    <section>
      <h2>Newest builds</h2>
      <ul class="rows">
        {builds.map(
          ({ builder, number, result, revision, placement, worker, finished_at, url }) => (
            <li key={number} class="build">
              <a href={buildPath(builder, number)} data-row>
                #{number}
              </a>
              <ResultBadge result={result} />
              <span>
                {revision && placement === "placed" ? <CommitLink commit={revision} /> : placement}
              </span>
              <span class="muted">
                <Ago time={finished_at} />
                {worker && ` on ${worker}`} <Outside url={url}>Buildbot</Outside>
              </span>
            </li>
          ),
        )}
      </ul>
    </section>
  );
}

function Health({ builder }: { builder: Builder }): JSX.Element {
  const [tone, heading, detail] = answerOf(builder);
  const {
    builds,
    failed_builds,
    flaky_builds,
    flake_rate,
    machine_faults,
    commits_behind,
    lag_seconds,
  } = builder.health;
  const of = (count: number): string => `${whole(count)} of ${countOf(builds, "build")} in 7 days`;
  return (
    <>
      <section class={`verdict ${tone}`} aria-label="Health">
        <h2>{heading}</h2>
        <p>{detail}</p>
      </section>
      <Figures
        figures={[
          ["Red", rate(failed_builds / Math.max(1, builds)), of(failed_builds)],
          ["Flaky", rate(flake_rate), of(flaky_builds)],
          ["Machine faults", whole(machine_faults), of(machine_faults)],
          [
            "Lag",
            lag_seconds === null ? "–" : duration(lag_seconds),
            "from landing to result, median",
          ],
          [
            "Behind the tip",
            commits_behind === null ? "–" : countOf(commits_behind, "commit"),
            "at its newest revision",
          ],
        ]}
      />
    </>
  );
}

export function BuilderPage({ name }: { name: string }): JSX.Element {
  useTitle(name);
  const live = useLive<Builder>(builderPath(name));
  return (
    <Loaded live={live} page="builder">
      {(builder) => (
        <>
          <h1>{builder.name}</h1>
          <div class="bar muted">
            {builder.tags.length > 0 && <span>{builder.tags.join(", ")}</span>}
            <a href={withQuery("/incidents", { builder: name })}>All its incidents</a>
            <a href={withQuery("/flakes", { builder: name })}>Its flakes</a>
            <a href={`/api/v1${builderPath(name)}/feed`}>Atom feed</a>
          </div>
          <Health builder={builder} />
          <History name={name} />
          <IncidentSection
            title="Open incidents"
            incidents={builder.incidents.filter(({ state }) => state === "open").sort(byUrgency)}
          />
          <Steady rows={builder.builds} keyOf={({ number }) => number}>
            {(builds) => <Builds builds={builds} />}
          </Steady>
        </>
      )}
    </Loaded>
  );
}
