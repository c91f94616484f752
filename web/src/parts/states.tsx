// What a page shows in place of its data: loading, failed, empty, or filtered to nothing.

import type { ComponentChildren, JSX } from "preact";
import type { Live } from "../api";
import { refreshNow } from "../events";
import { ago } from "../format";
import { replace } from "../router";
import { isStale, useStatus } from "../status";
import { Sentence } from "./text";

export function Alarm({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="notice red bar" role="alert">
      <span>{children}</span>
      <button type="button" class="push" onClick={refreshNow}>
        Retry
      </button>
    </div>
  );
}

export function Empty(props: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      <p>{props.children}</p>
    </div>
  );
}

interface LoadedProps<T> {
  live: Live<T>;
  /** Names the thing, when it is all that the page is about. */
  page?: string;
  children: (data: T) => ComponentChildren;
}

/** The last data that was read, with a word on why it is missing or old. */
export function Loaded<T>({ live, page, children }: LoadedProps<T>): JSX.Element {
  const { data, error, readAt } = live;
  const frameTells = useStatus().error !== undefined;
  if (data === undefined && page && (error?.status === 404 || error?.status === 400))
    return (
      <>
        <h1>No such {page}</h1>
        <p>The daemon says: {error.message}.</p>
        <p>
          Try the search box, or see <a href="/">what is failing now</a>.
        </p>
      </>
    );
  return (
    <>
      {error && !frameTells && (
        <Alarm>
          Cannot load this: {error.message}.{readAt && ` What is shown was read ${ago(readAt)}.`}
        </Alarm>
      )}
      {data === undefined ? (
        <p class="muted loading">{error ? "Nothing was read yet." : "Loading…"}</p>
      ) : (
        <div class={error ? "stale" : undefined}>{children(data)}</div>
      )}
    </>
  );
}

export function NoMatch(): JSX.Element {
  return (
    <Empty title="Nothing matches this filter">
      <button type="button" onClick={() => replace(location.pathname)}>
        Clear the filter
      </button>
    </Empty>
  );
}

/** Good news, which is told only if builds have come and are still coming. */
export function Calm(props: {
  title: string;
  stale?: boolean;
  children?: ComponentChildren;
}): JSX.Element | null {
  const status = useStatus();
  if (props.stale || isStale(status))
    return (
      <Empty title="The present state is not known">
        Nothing was listed when the data was last complete.
      </Empty>
    );
  if (!status.data) return null;
  if (status.data.builds > 0) return <Empty title={props.title}>{props.children}</Empty>;
  return (
    <Empty title="No builds yet">
      {status.data.buildbot ? (
        "They appear here as the Buildbot finishes them."
      ) : (
        <Sentence text="Start the daemon with `--buildbot URL`, or send builds to `POST /api/v1/builds`." />
      )}{" "}
      Meanwhile you can <a href="/triage">paste a log</a>.
    </Empty>
  );
}

export function More({ list }: { list: { more?: () => void } }): JSX.Element | null {
  return list.more ? (
    <p>
      <button type="button" onClick={list.more}>
        Show more
      </button>
    </p>
  ) : null;
}
