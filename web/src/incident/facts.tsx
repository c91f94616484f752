// The incident's sidebar: when and where it failed, and what has happened since.

import type { JSX } from "preact";
import { ago, countOf, date } from "../format";
import { BuilderLink, CommitLink, Few, Outside } from "../parts/links";
import { Ago, Sentence } from "../parts/text";
import { buildPath, logPath } from "../paths";
import type { Api } from "../types";

type Props = { incident: Api["IncidentDetail"] };

const Builders = ({ names }: { names: string[] }): JSX.Element => (
  <div class="stacked">
    <Few most={3} items={names.map((name) => <BuilderLink key={name} name={name} />)} />
  </div>
);

function Builds({ incident }: Props): JSX.Element {
  const rows = incident.builds.map(({ builder, number, finished_at, url }) => (
    <li key={`${number} ${builder}`}>
      <a href={buildPath(builder, number)}>
        {builder} #{number}
      </a>
      <div class="bar muted">
        <Ago time={finished_at} />
        <a href={logPath(builder, number, { incident: incident.id })}>Log</a>
        <Outside url={url}>Buildbot</Outside>
      </div>
    </li>
  ));
  return (
    <>
      <h2>Newest failing builds</h2>
      <ul class="rows">{rows.slice(0, 3)}</ul>
      {rows.length > 3 && (
        <details class="few">
          <summary>and {rows.length - 3} more</summary>
          <ul class="rows">{rows.slice(3)}</ul>
        </details>
      )}
    </>
  );
}

export function Timeline({ incident: { timeline } }: Props): JSX.Element {
  const rows = timeline.map((event, i) => (
    <li key={i}>
      <span class="muted" title={ago(event.time)}>
        {date(event.time)}
      </span>
      <span>
        <Sentence text={event.text} />
      </span>
    </li>
  ));
  const long = rows.length > 12;
  return (
    <section>
      <h2>Timeline</h2>
      <ol class="timeline">{long ? rows.slice(0, 4) : rows}</ol>
      {long && (
        <>
          <details class="few">
            <summary>{rows.length - 10} more in between</summary>
            <ol class="timeline">{rows.slice(4, -6)}</ol>
          </details>
          <ol class="timeline">{rows.slice(-6)}</ol>
        </>
      )}
    </section>
  );
}

export function Facts({ incident }: Props): JSX.Element {
  const { cause, good, bad, range_size } = incident.verdict;
  return (
    <aside aria-label="Facts">
      <dl>
        <dt>First seen</dt>
        <dd>
          <Ago time={incident.first_seen} />
        </dd>
        <dt>Last seen</dt>
        <dd>
          <Ago time={incident.last_seen} />
        </dd>
        <dt>{cause === "flaky" ? "Last range" : "Range"}</dt>
        <dd>
          {good && bad ? (
            <>
              <CommitLink commit={good} />
              ..
              <CommitLink commit={bad} />{" "}
              <span class="nowrap">({countOf(range_size, "commit")})</span>
            </>
          ) : (
            "not known"
          )}
        </dd>
        <dt>Fails on</dt>
        <dd>
          <Builders names={incident.builders} />
          {incident.configuration && (
            <div>
              <strong>
                <Sentence text={incident.configuration} />
              </strong>
            </div>
          )}
        </dd>
        {incident.passing_builders.length > 0 && (
          <>
            <dt>Passes on</dt>
            <dd>
              <Builders names={incident.passing_builders} />
            </dd>
          </>
        )}
      </dl>
      <Builds incident={incident} />
    </aside>
  );
}
