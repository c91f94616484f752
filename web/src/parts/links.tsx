// Links to this site's pages, and to where things came from.

import type { ComponentChildren, JSX } from "preact";
import { bareTitle } from "../format";
import { areaPath, builderPath, commitPath } from "../paths";
import { useStatus } from "../status";

/** `row` makes it a stop for j and k. */
export function CommitLink({ commit, row }: { commit: string; row?: boolean }): JSX.Element {
  return (
    <a class="mono hash" href={commitPath(commit)} data-row={row}>
      {commit.slice(0, 10)}
    </a>
  );
}

export function PullLink({ pr, row }: { pr: number; row?: boolean }): JSX.Element {
  return (
    <a class="hash" href={`/pulls/${pr}`} data-row={row}>
      #{pr}
    </a>
  );
}

interface Change {
  commit?: string | null;
  pr: number | null;
  title: string;
}

/** A change by its PR, where it has one. */
export function Cite({ change, row }: { change: Change; row?: boolean }): JSX.Element {
  if (change.pr !== null) return <PullLink pr={change.pr} row={row} />;
  return <CommitLink commit={change.commit ?? ""} row={row} />;
}

export function CiteWithTitle({ change, row }: { change: Change; row?: boolean }): JSX.Element {
  return (
    <>
      <Cite change={change} row={row} /> {bareTitle(change.title, change.pr)}
    </>
  );
}

export const BuilderLink = ({ name }: { name: string }): JSX.Element => (
  <a href={builderPath(name)}>{name}</a>
);

export const AreaLink = ({ name }: { name: string }): JSX.Element => (
  <a href={areaPath(name)}>{name}</a>
);

/** Nothing unless `url` is a web address. */
export function Outside(props: {
  url?: string | null;
  children: ComponentChildren;
}): JSX.Element | null {
  return props.url && /^https?:\/\//i.test(props.url) ? (
    <a class="outside" href={props.url} rel="noreferrer">
      {props.children}
    </a>
  ) : null;
}

/** A link into the repository's web pages, where those are known. */
export function RepoLink(props: { path: string; children: ComponentChildren }): JSX.Element | null {
  const base = useStatus().data?.repo_url;
  return <Outside url={base && `${base}/${props.path}`}>{props.children}</Outside>;
}

/** Items with commas between them. All but the first `most` are folded. */
export function Few({ items, most = 5 }: { items: JSX.Element[]; most?: number }): JSX.Element {
  const join = (some: JSX.Element[]): ComponentChildren =>
    some.map((item, i) => [i > 0 && ", ", item]);
  if (items.length <= most + 1) return <>{join(items)}</>;
  return (
    <>
      {join(items.slice(0, most))}
      <details class="few">
        <summary>and {items.length - most} more</summary>
        {join(items.slice(most))}
      </details>
    </>
  );
}
