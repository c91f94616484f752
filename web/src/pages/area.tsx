// "What hit this area?": its failures and its pull requests, by function.

import type { JSX } from "preact";
import { useList, useLive } from "../api";
import { blamedBy, whole } from "../format";
import { Filter } from "../parts/filters";
import { byUrgency, IncidentSection } from "../parts/incident_rows";
import { Cite, CiteWithTitle } from "../parts/links";
import { Empty, Loaded } from "../parts/states";
import { Ago, Path } from "../parts/text";
import { areaPath, withQuery } from "../paths";
import { param, useTitle } from "../router";
import type { Api } from "../types";

type Area = Api["AreaDetail"];

export function AreasPage(): JSX.Element {
  useTitle("Areas");
  const list = useList<Api["Area"]>("/areas", {}, Infinity);
  return (
    <>
      <h1>Areas</h1>
      <p class="muted">
        Named sets of files and functions, with the failures and pull requests that touch them.
      </p>
      <Loaded live={list}>
        {(areas) => (
          <ul class="rows">
            {areas.map(({ name, description }) => (
              <li key={name}>
                <a href={areaPath(name)} data-row>
                  {name}
                </a>
                <div class="muted">{description}</div>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </>
  );
}

function Changes({ changes, area }: { changes: Api["Change"][]; area: Area }): JSX.Element {
  return (
    <ul class="rows">
      {changes.map((change) => {
        const broke = area.incidents.find(
          ({ verdict }) => blamedBy(verdict)?.commit === change.commit,
        );
        return (
          <li key={change.commit ?? change.pr} class="bar spread">
            <span>
              <CiteWithTitle change={change} row />
              {change.state === "open" && (
                <span class="tag">{change.draft ? "draft" : "open"}</span>
              )}
              {broke && (
                <a class="tag toned red" href={`/incidents/${broke.id}`}>
                  ✕ blamed
                </a>
              )}
              {change.state !== "open" && change.revert && (
                <span class="tag">
                  reverted by <Cite change={change.revert} />
                  {change.reland && [
                    ", relanded as ",
                    <Cite key="reland" change={change.reland} />,
                  ]}
                </span>
              )}
            </span>
            <span class="muted">
              {change.author} · <Ago time={change.time} />
            </span>
          </li>
        );
      })}
    </ul>
  );
}

function Functions({ area }: { area: Area }): JSX.Element {
  const text = param("q").trim().toLowerCase();
  const functions = area.functions.filter(({ name }) => name.toLowerCase().includes(text));
  return (
    <section>
      <div class="bar">
        <h2>History per function</h2>
        {param("function") ? (
          <a href={areaPath(area.name)}>All functions</a>
        ) : (
          <Filter label="Filter functions" />
        )}
      </div>
      {functions.length === 0 && (
        <p class="muted">
          No function {text || param("function") ? "of that name" : "here"} has changed in the
          indexed history.
        </p>
      )}
      {functions.map(({ name, paths, history, open_count, merged_count }, i) => (
        <details key={name} class="standing" open={i < 5}>
          <summary data-row>
            <span class="mono">{name}</span>{" "}
            <span class="aside">
              {whole(merged_count)} merged, {whole(open_count)} open
            </span>
          </summary>
          <div class="inset">
            <div class="bar muted">
              {paths.map((path) => (
                <Path key={path} path={path} />
              ))}
              {!param("function") && (
                <a href={withQuery(areaPath(area.name), { function: name })}>Whole history</a>
              )}
            </div>
            <Changes changes={history} area={area} />
          </div>
        </details>
      ))}
    </section>
  );
}

export function AreaPage({ name }: { name: string }): JSX.Element {
  useTitle(name);
  const live = useLive<Area>(withQuery(areaPath(name), { function: param("function") }));
  return (
    <Loaded live={live} page="area">
      {(area) => (
        <>
          <h1>{area.name}</h1>
          <div class="bar muted">
            <span>{area.description}</span>
            <a href={withQuery("/incidents", { area: name })}>All its incidents</a>
            <a href={`/api/v1${areaPath(name)}/feed`}>Atom feed</a>
          </div>
          {area.incidents.length === 0 && (
            <Empty title="No failure has touched this area">Its feed tells of the first.</Empty>
          )}
          <IncidentSection
            title="Open incidents"
            incidents={area.incidents.filter(({ state }) => state === "open").sort(byUrgency)}
          />
          <IncidentSection
            title="Recently over"
            incidents={area.incidents.filter(({ state }) => state !== "open").slice(0, 3)}
          />
          <Functions area={area} />
          <details class="fold">
            <summary>
              All pull requests <span class="count">{area.pulls.length}</span>
            </summary>
            <Changes changes={area.pulls} area={area} />
          </details>
          <details class="fold">
            <summary>What the area holds</summary>
            <ul class="rows mono">
              {area.rules.map(({ paths, functions }, i) => (
                <li key={i} class="pair">
                  <span>{paths.join(" ")}</span>
                  <span class="muted">{functions.join(" ") || "whole files"}</span>
                </li>
              ))}
            </ul>
          </details>
        </>
      )}
    </Loaded>
  );
}
