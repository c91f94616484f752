// Keeps a refresh from moving the row that is being read.

import type { ComponentChildren, JSX, RefObject } from "preact";
import { useRef, useState } from "preact/hooks";

interface Held<T> {
  groups: T[][];
  /** Present while rows are held in an order that is no longer the true one. */
  catchUp?: () => void;
}

/**
 * While the pointer or the focus is in `area`, rows keep their group and place and only their content
 * changes. A new `subject`, such as a filter, always shows at once.
 */
export function useSteady<T>(
  groups: T[][],
  subject: string | undefined,
  keyOf: (row: T) => string | number,
  area: RefObject<HTMLElement>,
): Held<T> {
  const shown = useRef({ groups, subject });
  const [, redraw] = useState(0);
  const order = (of: T[][]): string => of.map((rows) => rows.map(keyOf)).join(";");
  const last = shown.current;
  const isRead = area.current?.querySelector(".rows:hover, .rows:focus-within");
  if (!isRead || last.subject !== subject || order(last.groups) === order(groups)) {
    shown.current = { groups, subject };
    return { groups };
  }
  const fresh = new Map(groups.flat().map((row) => [keyOf(row), row]));
  last.groups = last.groups.map((rows) => rows.map((row) => fresh.get(keyOf(row)) ?? row));
  const catchUp = (): void => {
    shown.current = { groups, subject };
    redraw((count) => count + 1);
  };
  return { groups: last.groups, catchUp };
}

export function CatchUp({ onClick }: { onClick?: () => void }): JSX.Element {
  return (
    <span role="status" class="floating">
      {onClick && (
        <button type="button" class="primary" onClick={onClick}>
          The list has changed: show it
        </button>
      )}
    </span>
  );
}

interface Props<T> {
  rows: T[];
  subject?: string;
  keyOf: (row: T) => string | number;
  children: (rows: T[]) => ComponentChildren;
}

/** useSteady() for a single list. */
export function Steady<T>({ rows, subject, keyOf, children }: Props<T>): JSX.Element {
  const area = useRef<HTMLDivElement>(null);
  const { groups, catchUp } = useSteady([rows], subject, keyOf, area);
  return (
    <div ref={area}>
      {children(groups.flat())}
      <CatchUp onClick={catchUp} />
    </div>
  );
}
