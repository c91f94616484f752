// Whatever makes the pages less than the whole truth.

import type { JSX } from "preact";
import { ago, countOf } from "./format";
import { Alarm } from "./parts/states";
import { useStatus } from "./status";

export function Notices(): JSX.Element {
  const { data: status, error, readAt } = useStatus();
  const buildbot = status?.buildbot;
  const clone = status?.clone;
  return (
    <>
      {error && (
        <Alarm>
          Not up to date: {error.message}.{readAt && ` What is shown was read ${ago(readAt)}.`}
        </Alarm>
      )}
      {status?.sample && (
        <p class="notice">This is a sample lab. Its builders, commits and logs are invented.</p>
      )}
      {status?.error && <Alarm>Triage is held up: {status.error}.</Alarm>}
      {buildbot?.error && (
        <Alarm>
          Cannot read the Buildbot at {buildbot.url}: {buildbot.error}.{" "}
          {buildbot.last_poll ? `It was last read ${ago(buildbot.last_poll)}, and newer` : "Its"}{" "}
          builds are missing.
        </Alarm>
      )}
      {status && buildbot?.backfilling && !buildbot.error && (
        <p class="notice">
          Reading the Buildbot's recent history: {countOf(status.builds, "build")} so far.
        </p>
      )}
      {clone?.error && (
        <Alarm>
          Cannot fetch {clone.url}: {clone.error}.{" "}
          {clone.last_fetch ? `It was last fetched ${ago(clone.last_fetch)}, and builds` : "Builds"}{" "}
          of commits that the clone lacks are not triaged.
        </Alarm>
      )}
      {clone?.cloning && (clone.progress || !clone.error) && (
        <p class="notice">
          Cloning {clone.url}. {clone.progress}
        </p>
      )}
      {status && status.waiting > 0 && (
        <p class="notice">
          Not triaged until the repository has their revisions: {countOf(status.waiting, "build")}.
        </p>
      )}
      {status && status.set_aside.length > 0 && (
        <p class="notice red">Not everything could be triaged: {status.set_aside[0]}</p>
      )}
    </>
  );
}
