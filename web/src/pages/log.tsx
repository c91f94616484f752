// A step's log. It opens at the line that the URL names, or else at the first failure.

import type { JSX } from "preact";
import { useList, useLive } from "../api";
import { shortenPath, size } from "../format";
import { Find } from "../log/find";
import { Viewer } from "../log/viewer";
import { Outside } from "../parts/links";
import { Empty, Loaded } from "../parts/states";
import { buildPath, logPath, withQuery } from "../paths";
import { navigate, param, replace, useTitle } from "../router";
import type { Api } from "../types";

type Build = Api["BuildDetail"];
type Failure = Api["ListedFailure"];

function Log({ build, failures }: { build: Build; failures: Failure[] }): JSX.Element {
  const { builder, number } = build;
  const logged = build.steps.filter(({ log_bytes }) => log_bytes > 0);
  const name = param("step") || failures[0]?.step;
  const step = name
    ? logged.find((one) => one.name === name)
    : (logged.find(({ result }) => result === "failure") ?? logged[0]);
  const heading = (
    <h1>
      <a href={buildPath(builder, number)}>
        {builder} #{number}
      </a>
    </h1>
  );
  if (!step)
    return (
      <>
        {heading}
        <Empty title="No log of this step is stored">
          Only the logs that triage needs are read.{" "}
          <Outside url={build.url}>The Buildbot has them all.</Outside>
        </Empty>
      </>
    );
  if (step.log_expired)
    return (
      <>
        {heading}
        <Empty title="This log has expired">
          It was dropped to bound the disk. Its failures and their verdicts are kept.{" "}
          <Outside url={build.url}>The Buildbot may still have it.</Outside>
        </Empty>
      </>
    );

  const path = `${buildPath(builder, number)}/steps/${encodeURIComponent(step.name)}/log`;
  const own = failures.filter((failure) => failure.step === step.name && failure.log_line);
  const line = Number(location.hash.match(/^#L(\d{1,12})$/)?.[1] ?? own[0]?.log_line ?? 0);
  const pick = (picked: number): void =>
    replace(
      `${withQuery(location.pathname, { step: step.name, incident: param("incident"), q: param("q") })}#L${picked}`,
    );
  return (
    <div class="log-page">
      <div class="bar">
        {heading}
        <a href={`/api/v1${path}`}>
          {step.log_bytes > 32 << 20
            ? `Raw (the first 32 MiB of ${size(step.log_bytes)})`
            : `Raw (${size(step.log_bytes)})`}
        </a>
        <Outside url={build.url}>Buildbot</Outside>
        {step.truncated && <span class="tag">cut short</span>}
      </div>
      <div class="bar">
        <select
          aria-label="Step"
          value={step.name}
          onChange={(event) =>
            navigate(logPath(builder, number, { step: event.currentTarget.value }))
          }
        >
          {logged.map((one) => (
            <option key={one.name} value={one.name}>
              {one.name} ({one.log_expired ? "expired" : one.result})
            </option>
          ))}
        </select>
        {own.length > 0 && (
          <select
            aria-label="Go to a failure"
            value={own.some(({ log_line }) => log_line === line) ? line : ""}
            onChange={(event) => pick(Number(event.currentTarget.value))}
          >
            <option value="" disabled>
              Go to a failure
            </option>
            {own.map((failure, i) => (
              <option key={i} value={failure.log_line ?? 0}>
                {shortenPath(failure.name)}
              </option>
            ))}
          </select>
        )}
        <Find key={path} path={path} line={line} onPick={pick} />
      </div>
      <Viewer
        key={path}
        path={path}
        line={line}
        failures={new Set(own.map(({ log_line }) => log_line))}
        onPick={pick}
      />
    </div>
  );
}

export function LogPage({ builder, number }: { builder: string; number: string }): JSX.Element {
  useTitle(`Log of ${builder} #${number}`);
  const path = buildPath(builder, number);
  const build = useLive<Build>(`${path}?failures=0`);
  const failures = useList<Failure>(`${path}/failures`, {
    step: param("step"),
    incident: param("incident"),
    limit: 200,
  });
  return (
    <Loaded live={build} page="build">
      {(data) => (
        <Loaded live={failures}>{(listed) => <Log build={data} failures={listed} />}</Loaded>
      )}
    </Loaded>
  );
}
