// Reading the API, and keeping what was read fresh.

import { useEffect, useState } from "preact/hooks";
import type { Page } from "./types";

const refreshMs = 5000;

export async function get<T>(path: string): Promise<T> {
  const reply = await fetch(`/api/v1/${path}`).catch(() => {
    throw new Error("the daemon does not answer");
  });
  if (reply.ok) return reply.json();
  const problem: { detail?: string } = await reply.json().catch(() => ({}));
  throw new Error(problem.detail ?? `the daemon answered with status ${reply.status}`);
}

/** Every page of a list. `path` already has a query. */
export async function getAll<T>(path: string): Promise<T[]> {
  const items: T[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page: Page<T> = await get(`${path}&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}

export interface Live<T> {
  /** The last that was read, which stays when a refresh fails. */
  data?: T;
  readAt?: number;
  error?: string;
}

/** Calls `load` now, and again every few seconds while the page is visible. */
export function useLive<T>(load: () => Promise<T>): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => {
    let timer: number | undefined;
    let stopped = false;
    const refresh = async (first: boolean): Promise<void> => {
      try {
        if (first || !document.hidden) setLive({ data: await load(), readAt: Date.now() / 1000 });
      } catch (error) {
        setLive((last) => ({ ...last, error: (error as Error).message }));
      }
      if (!stopped) timer = setTimeout(() => refresh(false), refreshMs);
    };
    refresh(true);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [load]);
  return live;
}
