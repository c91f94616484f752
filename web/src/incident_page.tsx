// One incident: the verdict first, then the failure, the other commits and the comment.

import type { JSX } from "preact";
import { useCallback, useEffect } from "preact/hooks";
import { get, useLive } from "./api";
import { countOf, subjectOf } from "./format";
import { Ago, CauseBadge, Cite, CommitLink, LoadState, PullLink, Sentence, Title } from "./parts";
import type { Build, Failure, IncidentDetail } from "./types";
import { Commands, LinkList, SuspectList, VerdictBox } from "./verdict_view";

function FailureView({ failure }: { failure: Failure }): JSX.Element {
  const [check] = failure.checks;
  return (
    <section>
      <h2>What failed</h2>
      <p>
        <Sentence text={failure.summary} />
      </p>
      {check ? (
        <pre>
          {`expected  ${check.directive}: ${check.expected ?? ""}`}
          {check.actual !== null && `\nactual    ${check.actual}`}
        </pre>
      ) : (
        failure.key_line && <pre>{failure.key_line.trim()}</pre>
      )}
      {failure.excerpt && (
        <details>
          <summary>Log excerpt</summary>
          <pre>{failure.excerpt}</pre>
        </details>
      )}
    </section>
  );
}

function Subjects({ incident }: { incident: IncidentDetail }): JSX.Element | null {
  const subjects = [...new Set(incident.failures.map(subjectOf))];
  const unlisted = incident.finding_count - incident.failures.length;
  return subjects.length < 2 ? null : (
    <details open={subjects.length <= 10}>
      <summary>All that failed</summary>
      <ul>
        {subjects.map((subject) => (
          <li key={subject} class="mono">
            {subject}
          </li>
        ))}
        {unlisted > 0 && <li>and {unlisted} more</li>}
      </ul>
    </details>
  );
}

function BuildItem({ build }: { build: Build }): JSX.Element {
  const name = `${build.builder} #${build.number}`;
  const steps = `/api/v1/builds/${encodeURIComponent(build.builder)}/${build.number}/steps`;
  const logs = build.steps.filter((step) => step.result !== "success" && step.log_bytes > 0);
  return (
    <li>
      {build.url ? <a href={build.url}>{name}</a> : name}
      <div class="muted">
        <Ago time={build.finished_at} />
        {build.worker && ` on ${build.worker}`}
        {logs.map((step) => (
          <span key={step.name}>
            {" · "}
            <a href={`${steps}/${encodeURIComponent(step.name)}/log`}>{step.name} log</a>
          </span>
        ))}
      </div>
    </li>
  );
}

function Facts({ incident }: { incident: IncidentDetail }): JSX.Element {
  const { cause, good, bad, range_size } = incident.verdict;
  return (
    <aside>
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
              <CommitLink commit={bad} /> ({countOf(range_size, "commit")})
            </>
          ) : (
            "not known"
          )}
        </dd>
        <dt>Fails on</dt>
        <dd>
          {incident.builders.join(", ")}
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
            <dd>{incident.passing_builders.join(", ")}</dd>
          </>
        )}
      </dl>
      <h2>Failing builds</h2>
      <ul class="rows">
        {incident.builds.map((build) => (
          <BuildItem key={`${build.number} ${build.builder}`} build={build} />
        ))}
      </ul>
    </aside>
  );
}

function Timeline({ timeline }: Pick<IncidentDetail, "timeline">): JSX.Element {
  return (
    <section>
      <h2>Timeline</h2>
      <ol class="rows">
        {timeline.map((event) => (
          <li key={`${event.time} ${event.text}`}>
            <Sentence text={event.text} />{" "}
            <span class="muted">
              <Ago time={event.time} />
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Comment({ comment }: Pick<IncidentDetail, "comment">): JSX.Element | null {
  return (
    comment && (
      <section>
        <h2>Comment</h2>
        <p class="muted">
          Recorded for {comment.pr === null ? "the commit" : <PullLink pr={comment.pr} />}, and{" "}
          {comment.url ? <a href={comment.url}>posted</a> : "not posted"}. State: {comment.state}.
        </p>
        <pre>{comment.body}</pre>
      </section>
    )
  );
}

export function IncidentPage({ id }: { id: string }): JSX.Element {
  const live = useLive(useCallback(() => get<IncidentDetail>(`incidents/${id}`), [id]));
  const incident = live.data;
  useEffect(() => {
    if (!incident) return;
    document.title = `${subjectOf(incident.failure) ?? incident.failure.summary} · culprit`;
    history.replaceState(null, "", `/incidents/${incident.id}`); // It may have been merged.
  }, [incident]);
  if (!incident) return <LoadState live={live} />;
  const { verdict } = incident;
  const ending = incident.revert ?? incident.fix;
  return (
    <>
      <LoadState live={live} />
      <h1>
        <Title incident={incident} />
      </h1>
      <p>
        <CauseBadge cause={verdict.cause} /> <strong>{incident.state}</strong>
        {ending && (
          <>
            {" "}
            by <Cite commit={ending} />
          </>
        )}
        {incident.muted_until !== null &&
          ` · muted until ${new Date(incident.muted_until * 1000).toLocaleString()}`}
        <span class="muted"> · incident {incident.id}</span>
      </p>
      <div class="columns">
        <div>
          <VerdictBox verdict={verdict} state={incident.state} />
          <FailureView failure={incident.failure} />
          <Subjects incident={incident} />
          <Commands verdict={verdict} state={incident.state} />
          <SuspectList verdict={verdict} />
          <LinkList verdict={verdict} />
          <Timeline timeline={incident.timeline} />
          <Comment comment={incident.comment} />
        </div>
        <Facts incident={incident} />
      </div>
    </>
  );
}
