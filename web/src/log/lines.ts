// The lines of a log that are near the screen, fetched a block at a time.

import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api";
import { onRefresh } from "../events";
import type { Api } from "../types";

const blockLines = 250;
const mostBlocks = 60;
const blockOf = (line: number): number => Math.floor((Math.max(1, line) - 1) / blockLines);

export interface Lines {
  /** Absent until the first block has come. */
  count?: number;
  error?: string;
  at: (line: number) => Api["LogLine"] | undefined;
}

/** `near` are the lines that are wanted, the most urgent first. */
export function useLines(path: string, near: number[]): Lines {
  const blocks = useRef(new Map<number, Api["LogLine"][]>()).current;
  const busy = useRef(false);
  const [state, setState] = useState<Omit<Lines, "at">>({});
  useEffect(() => onRefresh(() => setState(({ count }) => ({ count }))), []);
  // One request at a time, so dragging the scroll bar fetches where it is and not where it was.
  useEffect(() => {
    const wanted = near.filter((line) => line <= (state.count ?? Infinity)).map(blockOf);
    const block = wanted.find((index) => !blocks.has(index));
    if (block === undefined || busy.current || state.error) return;
    busy.current = true;
    call<Api["LogLines"]>(`${path}/lines?cursor=${block * blockLines + 1}&limit=${blockLines}`)
      .then(({ items, line_count }) => {
        for (const old of [...blocks.keys()].slice(0, -mostBlocks))
          if (!wanted.includes(old)) blocks.delete(old);
        blocks.set(block, items);
        return { count: line_count };
      })
      .catch((error: Error) => ({ count: state.count, error: error.message }))
      .then((next) => {
        busy.current = false;
        setState(next);
      });
  });
  return { ...state, at: (line) => blocks.get(blockOf(line))?.[(line - 1) % blockLines] };
}
