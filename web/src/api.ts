// Reading the API, and keeping what was read fresh.

import { useEffect, useState } from "preact/hooks";
import { onRefresh } from "./events";
import { type Query, withQuery } from "./paths";
import type { Page } from "./types";

export class ApiError extends Error {
  /** 0 when the daemon was not reached. */
  readonly status: number;
  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

/** `path` begins with a slash, below /api/v1. */
export async function call<T>(path: string, options: RequestInit = {}): Promise<T> {
  const lost = (): never => {
    throw new ApiError("the daemon does not answer", 0);
  };
  const reply = await fetch(`/api/v1${path}`, {
    signal: AbortSignal.timeout(options.method ? 300_000 : 60_000),
    ...options,
  }).catch(lost);
  if (reply.ok) return reply.json().catch(lost);
  const problem: { detail?: string } = await reply.json().catch(lost); // A proxy's page.
  throw new ApiError(problem.detail ?? `the status was ${reply.status}`, reply.status);
}

export interface Live<T> {
  /** The last that was read. It stays when a refresh fails, and while a new path is loading. */
  data?: T;
  /** The path that `data` or `error` is for. */
  path?: string;
  readAt?: number;
  error?: ApiError;
}

/** Lets Back draw a page at once, which the browser needs to restore its scroll position. */
const seen = new Map<string, Live<unknown>>();

function remember(key: string, live: Live<unknown>): void {
  seen.delete(key);
  seen.set(key, live);
  for (const oldest of [...seen.keys()].slice(0, -30)) seen.delete(oldest);
}

function useRead<T>(path: string | null, read: (path: string) => Promise<T>, pages = 0): Live<T> {
  const [live, setLive] = useState(() => (seen.get(path ?? "") ?? {}) as Live<T>);
  useEffect(() => {
    if (path === null) return;
    let stopped = false;
    let wanted = 0;
    // One read at a time, and one more if anything happened meanwhile.
    const refresh = async (): Promise<void> => {
      if (wanted++ > 0) return;
      for (; wanted > 0 && !stopped; wanted = wanted > 1 ? 1 : 0) {
        try {
          const next = { data: await read(path), path, readAt: Date.now() / 1000 };
          remember(path, next);
          if (!stopped) setLive(next);
        } catch (error) {
          const failed = { path, error: error as ApiError };
          if (!stopped) setLive((last) => (last.path === path ? { ...last, ...failed } : failed));
        }
      }
    };
    refresh();
    const unsubscribe = onRefresh(refresh);
    return () => {
      stopped = true;
      unsubscribe();
    };
  }, [path, pages]);
  return live;
}

/** Reads `path` now, and again whenever the daemon has news. Null reads nothing. */
export const useLive = <T>(path: string | null): Live<T> => useRead(path, call<T>);

export interface LiveList<T> extends Live<T[]> {
  /** Reads one more page. Absent at the end of the list. */
  more?: () => void;
}

/** The first `pages` pages of a list. */
export function useList<T>(path: string | null, query: Query, pages = 1): LiveList<T> {
  const [added, setAdded] = useState(0);
  const read = async (first: string): Promise<Page<T>> => {
    const all = await call<Page<T>>(first);
    for (let count = 1; count < pages + added && all.next !== null; count++) {
      const page = await call<Page<T>>(withQuery(path ?? "", { ...query, cursor: all.next }));
      all.items.push(...page.items);
      all.next = page.next;
    }
    return all;
  };
  const live = useRead(path && withQuery(path, query), read, added);
  const more = live.data?.next ? () => setAdded(added + 1) : undefined;
  return { ...live, data: live.data?.items, more };
}
