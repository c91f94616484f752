// Keeps a refresh from moving the row that is being read.

import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";

export interface Steady<T> {
  groups: T[][];
  /** Present while rows are held in an order that is no longer the true one. */
  catchUp?: () => void;
}

/**
 * While the pointer or the focus is in `area`, rows keep their group and place and only their content
 * changes. A new `subject`, such as a filter, always shows at once.
 */
export function useSteady<T extends { id: number }>(
  groups: T[][],
  subject: string | undefined,
  area: RefObject<HTMLElement>,
): Steady<T> {
  const shown = useRef({ groups, subject });
  const [, redraw] = useState(0);
  const order = (of: T[][]): string => of.map((rows) => rows.map(({ id }) => id)).join(";");
  const last = shown.current;
  const isRead = area.current?.querySelector(".rows:hover, .rows:focus-within");
  if (!isRead || last.subject !== subject || order(last.groups) === order(groups)) {
    shown.current = { groups, subject };
    return { groups };
  }
  const fresh = new Map(groups.flat().map((row) => [row.id, row]));
  last.groups = last.groups.map((rows) => rows.map((row) => fresh.get(row.id) ?? row));
  const catchUp = (): void => {
    shown.current = { groups, subject };
    redraw((count) => count + 1);
  };
  return { groups: last.groups, catchUp };
}
