// Searches the whole log on the daemon, and steps through the lines that match.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { call } from "../api";
import { countOf, whole } from "../format";
import { isShortcut } from "../keys";
import { withQuery } from "../paths";
import { param, setParams } from "../router";
import type { Api, Page } from "../types";

interface Found {
  text: string;
  lines: number[];
  next: string | null;
}

interface Props {
  path: string;
  line: number;
  onPick: (line: number) => void;
}

export function Find({ path, line, onPick }: Props): JSX.Element {
  const [typed, setTyped] = useState(param("q"));
  const [found, setFound] = useState<Found>();
  const [progress, setProgress] = useState("");

  const fetchMore = async (before: Found): Promise<Found | undefined> => {
    setProgress("Searching…");
    try {
      const query = { q: before.text, cursor: before.next, limit: 1000 };
      const page = await call<Page<Api["LogMatch"]>>(withQuery(`${path}/matches`, query));
      const all = {
        ...before,
        lines: [...before.lines, ...page.items.map((match) => match.line)],
        next: page.next,
      };
      setFound(all);
      setProgress("");
      return all;
    } catch (error) {
      setProgress(`Cannot search: ${(error as Error).message}`);
      return undefined;
    }
  };
  const step = async (by: 1 | -1): Promise<void> => {
    setParams({ q: typed });
    if (!typed) return setFound(undefined);
    let all =
      found?.text === typed ? found : await fetchMore({ text: typed, lines: [], next: null });
    if (by > 0 && all?.next && all.lines.at(-1) === line) all = await fetchMore(all);
    const lines = by > 0 ? (all?.lines ?? []) : [...(all?.lines ?? [])].reverse();
    const next = lines.find((match) => (match - line) * by > 0) ?? lines[0];
    if (next) onPick(next);
  };
  useEffect(() => {
    if (typed) fetchMore({ text: typed, lines: [], next: null });
  }, []);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (isShortcut(event) && event.key.toLowerCase() === "n") step(event.key === "n" ? 1 : -1);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });

  const index = found?.lines.indexOf(line) ?? -1;
  const total =
    found &&
    (found.next ? `over ${whole(found.lines.length)} lines` : countOf(found.lines.length, "line"));
  return (
    <div class="bar push">
      <span role="status" class="muted">
        {progress || (total && (index < 0 ? total : `${whole(index + 1)} of ${total}`))}
      </span>
      <input
        id="filter"
        type="search"
        aria-label="Find in the log"
        placeholder="Find in the log  /"
        maxLength={300}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1)}
      />
      <button type="button" aria-label="Previous match" onClick={() => step(-1)}>
        ↑
      </button>
      <button type="button" aria-label="Next match" onClick={() => step(1)}>
        ↓
      </button>
    </div>
  );
}
