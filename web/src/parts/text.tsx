// Text from the API. All of it is drawn as text nodes, never as markup.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ago, date, shortenPath } from "../format";

/** Odd pieces were code spans. */
export function splitCode(text: string): string[] {
  return text.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/).filter((_, i) => i % 3 !== 1);
}

export function Sentence({ text }: { text: string }): JSX.Element {
  return (
    <>{splitCode(text).map((piece, i) => (i % 2 ? <code key={i}>{piece.trim()}</code> : piece))}</>
  );
}

export function Path({ path, most }: { path: string; most?: number }): JSX.Element {
  const shown = shortenPath(path, most);
  return (
    <span class="mono" title={shown === path ? undefined : path}>
      {shown}
    </span>
  );
}

export function Ago({ time }: { time: number }): JSX.Element {
  return (
    <time dateTime={new Date(time * 1000).toISOString()} title={date(time)}>
      {ago(time)}
    </time>
  );
}

/** Over plain HTTP there is no clipboard API, and the selection is copied instead. */
async function copy(text: string, shown: Element | null | undefined): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    if (shown) getSelection()?.selectAllChildren(shown);
    return document.execCommand("copy");
  }
}

export function Command({ title, text }: { title: string; text: string }): JSX.Element {
  const [outcome, setOutcome] = useState("");
  const onClick = async (event: JSX.TargetedMouseEvent<HTMLElement>): Promise<void> => {
    const shown = event.currentTarget.closest(".command")?.querySelector("pre");
    setOutcome((await copy(text, shown)) ? "Copied" : "Selected: press Ctrl-C");
    setTimeout(() => setOutcome(""), 2000);
  };
  return (
    <div class="command">
      <div class="bar">
        <h3>{title}</h3>
        <span role="status" class="muted push">
          {outcome}
        </span>
        <button type="button" aria-label={`Copy: ${title}`} onClick={onClick}>
          Copy
        </button>
      </div>
      <pre>{text}</pre>
    </div>
  );
}
