// The search box, and its results. What names one thing goes straight to it.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useLive } from "../api";
import { IncidentSection } from "../parts/incident_rows";
import { CommitLink } from "../parts/links";
import { Empty, Loaded } from "../parts/states";
import { areaPath, builderPath, buildPath, commitPath, withQuery } from "../paths";
import { navigate, param, replace, useTitle } from "../router";
import type { Api } from "../types";
import { handOver } from "./paste";

type Search = Api["Search"];

export function SearchBox(): JSX.Element {
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const q = String(new FormData(event.currentTarget).get("q")).trim();
    event.currentTarget.reset();
    document.querySelector("main")?.focus();
    if (q) navigate(withQuery("/search", { q }));
  };
  // A field of one line would mangle a log, which belongs in the paste box.
  const paste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (text.trim().split("\n").length < 3) return;
    event.preventDefault();
    handOver(text);
  };
  return (
    <search>
      <form onSubmit={submit}>
        <input
          id="search"
          name="q"
          type="search"
          maxLength={330}
          aria-label="Search"
          placeholder="Hash, PR, build URL, test or error"
          onPaste={paste}
        />
      </form>
    </search>
  );
}

/** The things that the query names exactly, as labels and paths. */
function exactMatches({ commit, pull, build }: Search): [string, string][] {
  const matches: [string, string][] = [];
  if (pull) matches.push([`Pull request ${pull.pr}: ${pull.title}`, `/pulls/${pull.pr}`]);
  if (commit) matches.push([`Commit: ${commit.title}`, commitPath(commit.commit)]);
  if (build)
    matches.push([`${build.builder} #${build.number}`, buildPath(build.builder, build.number)]);
  return matches;
}

const misses: Record<Search["read_as"], string> = {
  commit: "No commit of the watched branch has this hash. It may not have been fetched yet.",
  pull: "No commit of the watched branch names this pull request, and it is not known to be open.",
  build: "This build is not stored here. It may be unfinished, too old, or from another Buildbot.",
  text: "No recent incident, commit or builder mentions this. A shorter piece may match.",
};

function Results({ found }: { found: Search }): JSX.Element {
  const places = [
    ...exactMatches(found),
    ...found.areas.map((name) => [`Area ${name}`, areaPath(name)]),
    ...found.builders.map((name) => [`Builder ${name}`, builderPath(name)]),
  ];
  if (places.length + found.incidents.length + found.commits.length === 0)
    return (
      <Empty title="Nothing was found">
        {misses[found.read_as]} If you have the log, <a href="/triage">paste it</a>.
      </Empty>
    );
  return (
    <>
      <ul class="rows">
        {places.map(([label, path]) => (
          <li key={path}>
            <a href={path} data-row>
              {label}
            </a>
          </li>
        ))}
      </ul>
      <IncidentSection title="Incidents" incidents={found.incidents} />
      {found.commits.length > 0 && <h2>Commits</h2>}
      <ul class="rows">
        {found.commits.map(({ commit, title, author }) => (
          <li key={commit}>
            <CommitLink commit={commit} row /> {title} <span class="muted">{author}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

export function SearchPage(): JSX.Element {
  const q = param("q");
  useTitle(q || "Search");
  const path = q ? withQuery("/search", { q }) : null;
  const live = useLive<Search>(path);
  const exact = live.data && live.path === path ? exactMatches(live.data) : [];
  const only = exact.length === 1 ? exact[0]?.[1] : undefined;
  useLayoutEffect(() => {
    if (only) replace(only);
  }, [only]);
  return (
    <>
      <h1>Search {q && <span class="aside mono">{q}</span>}</h1>
      {q ? (
        <Loaded live={live}>{(found) => <Results found={found} />}</Loaded>
      ) : (
        <Empty title="Type into the search box">
          It takes a hash, a pull request's number or URL, a build's URL, a test's name or an error.
        </Empty>
      )}
    </>
  );
}
