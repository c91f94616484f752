// The frame around every page. Links are ordinary links, so the path alone picks the page.

import { type JSX, render } from "preact";
import { get, useLive } from "./api";
import { countOf } from "./format";
import { IncidentList } from "./incident_list";
import { IncidentPage } from "./incident_page";
import { StatusContext } from "./parts";
import type { Status } from "./types";
import "./app.css";

const loadStatus = (): Promise<Status> => get("status");

/** Whatever makes the pages less than the whole truth. */
function Notices({ status }: { status: Status }): JSX.Element {
  const { buildbot } = status;
  return (
    <>
      {status.sample && (
        <p class="notice">This is a sample lab. Its builders, commits and logs are invented.</p>
      )}
      {status.error && <p class="notice alarm">Triage is held up: {status.error}.</p>}
      {buildbot?.error && (
        <p class="notice alarm">
          Cannot read the Buildbot at {buildbot.url}: {buildbot.error}. Newer builds are missing.
        </p>
      )}
      {buildbot?.backfilling && !buildbot.error && (
        <p class="notice">
          Reading the Buildbot's recent history: {countOf(status.builds, "build")} so far.
        </p>
      )}
      {status.waiting > 0 && (
        <p class="notice">
          Not triaged until the repository has their revisions: {countOf(status.waiting, "build")}.
        </p>
      )}
    </>
  );
}

function App(): JSX.Element {
  const status = useLive(loadStatus).data;
  const id = location.pathname.match(/^\/incidents\/([^/]+)$/)?.[1];
  return (
    <StatusContext.Provider value={status}>
      <header>
        <a href="/">culprit</a>
        <a href="/api/v1/openapi.json">API</a>
      </header>
      <main>
        {status && <Notices status={status} />}
        {id ? <IncidentPage id={id} /> : <IncidentList />}
      </main>
    </StatusContext.Provider>
  );
}

render(<App />, document.body);
