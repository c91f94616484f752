// The frame around every page, and the table that picks the page. server/http/routes.cpp lists the
// same paths.

import { type JSX, render } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { useLive } from "./api";
import { followEvents } from "./events";
import { Keys, sections } from "./keys";
import { Notices } from "./notices";
import { AreaPage, AreasPage } from "./pages/area";
import { BuildPage } from "./pages/build";
import { BuilderPage } from "./pages/builder";
import { BuildersPage } from "./pages/builders";
import { CommentsPage } from "./pages/comments";
import { CommitPage } from "./pages/commit";
import { FlakesPage } from "./pages/flakes";
import { IncidentPage } from "./pages/incident";
import { LogPage } from "./pages/log";
import { IncidentsPage, NowPage } from "./pages/now";
import { PastePage } from "./pages/paste";
import { SearchBox, SearchPage } from "./pages/search";
import { commitPath } from "./paths";
import { followLinks, placeFocus, useUrl } from "./router";
import { isStale, StatusContext } from "./status";
import { ThemeChoice } from "./theme";
import type { Api } from "./types";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/pages.css";

/** By the first segment of the path. Each is given the others. */
const pages: Record<string, (...segments: string[]) => JSX.Element> = {
  "": () => <NowPage />,
  incidents: (id) => (id ? <IncidentPage id={id} /> : <IncidentsPage />),
  commits: (sha) => <CommitPage path={commitPath(sha)} />,
  pulls: (number) => <CommitPage path={`/pulls/${encodeURIComponent(number)}`} />,
  areas: (name) => (name ? <AreaPage name={name} /> : <AreasPage />),
  builders: (name) => (name ? <BuilderPage name={name} /> : <BuildersPage />),
  builds: (builder, number, log) =>
    log ? (
      <LogPage builder={builder} number={number} />
    ) : (
      <BuildPage builder={builder} number={number} />
    ),
  flakes: () => <FlakesPage />,
  comments: () => <CommentsPage />,
  search: () => <SearchPage />,
  triage: () => <PastePage />,
};

function Page({ path }: { path: string }): JSX.Element {
  const [error] = useErrorBoundary((cause) => console.error(cause));
  if (error) return <p class="notice red">This page cannot be drawn: {String(error)}</p>;
  return <Chosen path={path} />;
}

function Chosen({ path }: { path: string }): JSX.Element {
  const [first = "", ...rest] = path
    .replace(/^\/|\/$/g, "")
    .split("/")
    .map(decodeURIComponent);
  return pages[first]?.(...rest) ?? <h1>There is no such page</h1>;
}

function App(): JSX.Element {
  useUrl();
  const status = useLive<Api["Status"]>("/status");
  const path = location.pathname;
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (main.current) placeFocus(main.current);
  }, [path]);
  const section = `/${path.split("/")[1]}`.replace("/incidents", "/");
  return (
    <StatusContext.Provider value={status}>
      <header>
        <a class="brand" href="/">
          culprit
        </a>
        <nav aria-label="Sections">
          {sections.map(({ name, path: to }) => (
            <a
              key={to}
              class="section"
              href={to}
              aria-current={to === section ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <SearchBox />
        <Keys />
        <ThemeChoice />
      </header>
      <main ref={main} tabIndex={-1} class={isStale(status) ? "stale" : undefined}>
        <Notices />
        <Page key={path} path={path} />
      </main>
      <footer>
        culprit {status.data?.version} · <a href="/api/v1/openapi.json">API</a>
      </footer>
    </StatusContext.Provider>
  );
}

followLinks();
followEvents();
render(<App />, document.body);
