// Small pieces that both pages use.

import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Live } from "./api";
import { ago, subjectOf } from "./format";
import type { Cause, Commit, Incident, Status } from "./types";

export const StatusContext = createContext<Status | undefined>(undefined);

const causeLabels: Record<Cause, string> = {
  regression: "✕ regression",
  unknown: "? unknown",
  infra: "⚙ infra",
  flaky: "~ flaky",
  unrelated: "○ unrelated",
};

export function CauseBadge({ cause }: { cause: Cause }): JSX.Element {
  return <span class={`badge ${cause}`}>{causeLabels[cause]}</span>;
}

/** A sentence from the API, whose code spans are shown as code. All of it stays text. */
export function Sentence({ text }: { text: string }): JSX.Element {
  const pieces = text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/);
  return <>{pieces.map((piece, i) => [piece, null, <code key={i}>{piece.trim()}</code>][i % 3])}</>;
}

export function Title({ incident }: { incident: Incident }): JSX.Element {
  const subject = subjectOf(incident.failure);
  if (subject === null) return <Sentence text={incident.failure.summary} />;
  const many =
    incident.finding_count > 1 && ["regression", "unknown"].includes(incident.verdict.cause);
  return (
    <>
      <span class="mono">{subject}</span>
      {many && ` and ${incident.finding_count - 1} more`}
    </>
  );
}

export function Ago({ time }: { time: number }): JSX.Element {
  const date = new Date(time * 1000);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {ago(time)}
    </time>
  );
}

/** A link into the repository's web pages, or plain text where those are not known. */
function RepoLink(props: { path: string; children: ComponentChildren }): JSX.Element {
  const base = useContext(StatusContext)?.repo_url;
  return base ? (
    <a href={`${base}/${props.path}`}>{props.children}</a>
  ) : (
    <span>{props.children}</span>
  );
}

export function CommitLink({ commit }: { commit: string }): JSX.Element {
  return (
    <RepoLink path={`commit/${encodeURIComponent(commit)}`}>
      <span class="mono">{commit.slice(0, 10)}</span>
    </RepoLink>
  );
}

export function PullLink({ pr }: { pr: number }): JSX.Element {
  return <RepoLink path={`pull/${pr}`}>#{pr}</RepoLink>;
}

/** A commit by its PR, where it has one. */
export function Cite({ commit }: { commit: Commit }): JSX.Element {
  return commit.pr === null ? <CommitLink commit={commit.commit} /> : <PullLink pr={commit.pr} />;
}

/** Says why data is missing or stale. Nothing while all is well. */
export function LoadState({ live }: { live: Live<unknown> }): JSX.Element | null {
  if (!live.error) return live.data === undefined ? <p class="muted">Loading…</p> : null;
  return (
    <p class="notice alarm" role="alert">
      Cannot load this page: {live.error}.
      {live.readAt && ` What is shown was read ${ago(live.readAt)}. Trying again.`}
    </p>
  );
}
