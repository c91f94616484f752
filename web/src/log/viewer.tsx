// A window onto a log of any size. Only the lines near the screen exist as elements.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { countOf, size, whole } from "../format";
import { isShortcut } from "../keys";
import { Alarm } from "../parts/states";
import { param } from "../router";
import { useLines } from "./lines";
import { lineHeight, useScrolling } from "./scrolling";

const overscan = 30;

// biome-ignore lint/suspicious/noControlCharactersInRegex: it removes a terminal's colours.
const plain = (text: string): string => text.replace(/\x1b\[[0-?]*[ -/]*[@-~]|\r/g, "");

function marked(text: string, wanted: string): ComponentChildren {
  if (!wanted) return text;
  const pattern = new RegExp(`(${wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
  return text.split(pattern).map((piece, i) => (i % 2 ? <mark key={i}>{piece}</mark> : piece));
}

const isRoutine = (text: string): boolean =>
  /^(PASS|UNSUPPORTED|XFAIL): |^([\d.]+ )?\[\d+\/[\d/]+\] /.test(text);

interface Props {
  /** Of the log, in the API. */
  path: string;
  /** The chosen line, which is kept in sight; 0 for none. */
  line: number;
  failures: Set<number | null>;
  onPick: (line: number) => void;
}

export function Viewer({ path, line, failures, onPick }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const known = useRef(0);
  const view = useScrolling(box, known.current);
  const first = Math.max(1, Math.floor(view.top) - overscan);
  const end = Math.ceil(view.top + view.rows) + overscan;
  const near = known.current
    ? [first + overscan, end, first, line, end + 100, first - 100]
    : [line];
  const lines = useLines(path, near);
  const count = lines.count ?? 0;
  const measured = known.current === count && count > 0;

  useLayoutEffect(() => {
    known.current = count;
    view.scrollTo(view.top);
  }, [count]);
  useLayoutEffect(() => {
    if (!measured || line === 0) return;
    const away = Math.max(view.top + 1 - line, line - view.top - view.rows);
    if (away > 2) view.scrollTo(line - view.rows / 3);
    else if (away > 0) view.scrollTo(view.top + (line < view.top + 1 ? -away : away));
  }, [line, measured]);
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const page = Math.floor(view.rows) - 2;
      const steps: Record<string, number> = {
        j: 1,
        k: -1,
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: count,
        Home: -count,
      };
      const step = steps[event.key];
      if (!step || !isShortcut(event)) return;
      event.preventDefault();
      const inSight = line > view.top && line <= view.top + view.rows + 1;
      onPick(Math.max(1, Math.min(count, (inSight ? line : Math.floor(view.top)) + step)));
    };
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  });

  const wanted = param("q");
  const rows: JSX.Element[] = [];
  for (let number = first; number <= Math.min(end, count); number++) {
    const row = lines.at(number);
    const text = plain(row?.text ?? "");
    const look = failures.has(number) ? "failing" : isRoutine(text) ? "muted" : "";
    const pick = (event: MouseEvent): void => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      onPick(number);
    };
    rows.push(
      <div key={number} class={`line ${look}`} aria-current={number === line ? "true" : undefined}>
        <a class="number" href={`#L${number}`} tabIndex={-1} onClick={pick}>
          {number}
        </a>
        <span>
          {marked(text, wanted)}
          {row?.clipped && " …"}
        </span>
      </div>,
    );
  }
  const chosen = lines.at(line);
  return (
    <>
      {lines.error && <Alarm>Cannot read the log: {lines.error}.</Alarm>}
      <section
        ref={box}
        class="log mono"
        aria-label="Log"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus.
        tabIndex={0}
        onScroll={view.onScroll}
        onWheel={view.onWheel}
      >
        {count === 0 && !lines.error && <p class="muted loading">Loading…</p>}
        <div class="extent" style={{ height: view.height, "--digits": String(count).length }}>
          <div class="near" style={{ top: view.pixel + (first - 1 - view.top) * lineHeight }}>
            {rows}
          </div>
        </div>
      </section>
      <div class="chosen">
        <span class="muted">
          {line > 0 && line <= count
            ? `Line ${whole(line)} of ${whole(count)}`
            : countOf(count, "line")}{" "}
        </span>
        {chosen?.clipped && (
          <a
            href={`/api/v1${path}?offset=${chosen.offset}&limit=${Math.min(chosen.bytes, 32 << 20)}`}
          >
            All {size(chosen.bytes)} of it
          </a>
        )}
        <div class="mono clamp">{plain(chosen?.text ?? "")}</div>
      </div>
    </>
  );
}
