// Commits by builders, as in Buildbot's console: each builder's range is a band, and the commits
// that lie in all bands are the suspects.

import { Fragment, type JSX } from "preact";
import { useLive } from "../api";
import { blamedBy, countOf, percent, shortenPath, whole } from "../format";
import { CommitLink } from "../parts/links";
import { Cell, Legend } from "../parts/marks";
import { Loaded } from "../parts/states";
import { builderPath, withQuery } from "../paths";
import { param, setParams } from "../router";
import type { Api } from "../types";

type Builder = Api["GridBuilder"];
type Incident = Api["Incident"];

const covers = ({ after, through }: Builder, position: number): boolean =>
  after !== null && through !== null && after < position && position <= through;

function Probability({
  commit,
  verdict,
}: {
  commit: Api["GridCommit"];
  verdict: Api["Verdict"];
}): JSX.Element | null {
  const { probability } = commit;
  const bound = verdict.suspects.at(-1)?.probability;
  if (probability === null)
    return commit.in_range && bound !== undefined ? (
      <span class="muted">{(bound < 0.01 ? "" : "≤") + percent(bound)}</span>
    ) : null;
  return (
    <>
      <span class="meter" style={{ width: `${probability * 100}%` }} />
      {percent(probability)}
    </>
  );
}

function Row(props: {
  commit: Api["GridCommit"];
  builders: Builder[];
  incident: Incident;
}): JSX.Element {
  const { commit, builders, incident } = props;
  const roles = { blamed: blamedBy(incident.verdict), revert: incident.revert, fix: incident.fix };
  const role = Object.entries(roles).find(([, one]) => one?.commit === commit.commit)?.[0];
  return (
    <tr class={`${commit.in_range ? "in-range" : ""} ${role ?? ""}`}>
      <th scope="row" title={`${commit.title}\n${commit.author}`}>
        <div>
          <CommitLink commit={commit.commit} />
          <span class="wide-only">
            {role && <span class="tag">{role}</span>} {commit.title}
          </span>
        </div>
      </th>
      <td class="probability mono">
        <Probability commit={commit} verdict={incident.verdict} />
      </td>
      {builders.map((builder) => {
        const marks = builder.builds.filter((mark) => mark.commit === commit.commit);
        const mark = marks.find(({ outcome }) => outcome === "failed") ?? marks.at(-1);
        return (
          <td key={builder.name} class={covers(builder, commit.position) ? "band" : undefined}>
            {mark && <Cell builder={builder.name} mark={mark} />}
          </td>
        );
      })}
    </tr>
  );
}

function Table({ grid, incident }: { grid: Api["Grid"]; incident: Incident }): JSX.Element {
  const { builders, commits } = grid;
  const totals = (title: string, count: (builder: Builder) => number | null): JSX.Element => (
    <tr>
      <th scope="row" colSpan={2}>
        {title}
      </th>
      {builders.map((builder) => (
        <td key={builder.name}>{count(builder)}</td>
      ))}
    </tr>
  );
  return (
    <table class="grid" aria-label="Commits by builders">
      <thead>
        <tr>
          <th scope="col">Commit, newest first</th>
          <th scope="col">Probability</th>
          {builders.map(({ name }) => (
            <th scope="col" key={name} class={builders.length > 4 ? "turned" : "level"}>
              <a href={builderPath(name)} title={name}>
                {shortenPath(name, 30)}
              </a>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {commits.map((commit, i) => {
          const skipped = (commits[i - 1]?.position ?? 0) - commit.position - 1;
          return (
            <Fragment key={commit.commit}>
              {skipped > 0 && (
                <tr class="skipped">
                  <th scope="row" colSpan={2}>
                    ⋮ {countOf(skipped, "commit")}
                  </th>
                  {builders.map((builder) => (
                    <td
                      key={builder.name}
                      class={covers(builder, commit.position + 1) ? "band" : undefined}
                    />
                  ))}
                </tr>
              )}
              <Row commit={commit} builders={builders} incident={incident} />
            </Fragment>
          );
        })}
      </tbody>
      <tfoot>
        {totals("Commits in the builder's own range", ({ after, through }) =>
          after === null || through === null ? null : through - after,
        )}
        {totals("Left once it had failed", ({ left }) => left)}
      </tfoot>
    </table>
  );
}

export function Grid({ incident }: { incident: Incident }): JSX.Element | null {
  const limit = param("builders") === "all" ? 1000 : 12;
  const live = useLive<Api["Grid"]>(withQuery(`/incidents/${incident.id}/grid`, { limit }));
  if (live.data?.commits.length === 0) return null;
  const steps = [...new Set(live.data?.builders.flatMap(({ left }) => left ?? []))];
  return (
    <section>
      <h2>
        How the range narrowed{" "}
        {steps.length > 0 && (
          <span class="aside">
            {[...steps.slice(0, -1).map(whole), countOf(steps.at(-1) ?? 0, "commit")].join(" → ")}
          </span>
        )}
      </h2>
      <Loaded live={live}>
        {(grid) => (
          <>
            <div class="scroller">
              <Table grid={grid} incident={incident} />
            </div>
            <p class="bar muted">
              <span>
                A shaded band runs from a builder's last build without the failure to its first with
                it.
              </span>
              <Legend />
              {grid.builders.length < grid.builder_count && (
                <button type="button" onClick={() => setParams({ builders: "all" })}>
                  Show all {grid.builder_count} builders
                </button>
              )}
            </p>
          </>
        )}
      </Loaded>
    </section>
  );
}
