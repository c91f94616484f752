// The flakes, the most frequent first, with their rates over time.

import type { JSX } from "preact";
import { useList } from "../api";
import { countOf, rate, whole } from "../format";
import { chosenDays, Filter, PeriodChoice } from "../parts/filters";
import { BuilderLink, Few } from "../parts/links";
import { Plot } from "../parts/plot";
import { Calm, Loaded, More, NoMatch } from "../parts/states";
import { Steady } from "../parts/steady";
import { Ago, Path, Sentence } from "../parts/text";
import { param, useTitle } from "../router";
import type { Api } from "../types";

type Flake = Api["Flake"];

function Row({ flake }: { flake: Flake }): JSX.Element {
  return (
    <li class="flake">
      <div>
        <strong>{rate(flake.rate)}</strong>
        <div class="muted">
          {whole(flake.failing_builds)} of {whole(flake.builds)}
        </div>
      </div>
      <div>
        <a href={`/incidents/${flake.id}`} data-row>
          <Path path={flake.name} />
        </a>
        {flake.state !== "open" && <span class="tag">{flake.state}</span>}
        <div class="muted clamp">
          <Sentence text={flake.failure.summary} />
        </div>
      </div>
      <div class="muted">
        <Few
          most={2}
          items={flake.builders.map((name) => <BuilderLink key={name} name={name} />)}
        />
        <div>
          last seen <Ago time={flake.last_seen} />
        </div>
      </div>
      <Plot
        small
        title="Failure rate"
        tone="amber"
        format={rate}
        leastTop={0.1}
        bars={(flake.history ?? []).map(({ start, builds, failing_builds }) => ({
          start,
          value: builds > 0 ? failing_builds / builds : null,
          detail: `${failing_builds} of ${countOf(builds, "build")}`,
        }))}
      />
    </li>
  );
}

const byWeight = (a: Flake, b: Flake): number =>
  Number(b.state === "open") - Number(a.state === "open") ||
  b.failing_builds - a.failing_builds ||
  b.id - a.id;

export function FlakesPage(): JSX.Element {
  useTitle("Flakes");
  const filter = { q: param("q").trim(), builder: param("builder") };
  const list = useList<Flake>("/flakes", { ...filter, days: chosenDays(), limit: 200 });
  return (
    <>
      <div class="bar top">
        <h1>Flakes</h1>
        {filter.builder && <span class="tag">builder: {filter.builder}</span>}
        <Filter label="Filter by test or error" />
        <PeriodChoice />
      </div>
      <p class="muted">
        Failures that come and go, those that recur most first, with the share of their builders'
        builds that they strike. No contributor hears of them.
      </p>
      <Loaded live={list}>
        {(flakes) => {
          if (flakes.length === 0)
            return filter.q || filter.builder ? (
              <NoMatch />
            ) : (
              <Calm title="Nothing is flaky">
                A failure is listed here once it has come and gone with no commit to explain it.
              </Calm>
            );
          return (
            <Steady rows={[...flakes].sort(byWeight)} subject={list.path} keyOf={({ id }) => id}>
              {(rows) => (
                <ul class="rows">
                  {rows.map((flake) => (
                    <Row key={flake.id} flake={flake} />
                  ))}
                </ul>
              )}
            </Steady>
          );
        }}
      </Loaded>
      <More list={list} />
    </>
  );
}
