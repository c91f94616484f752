// A bar for each period of time. A period with no builds has a gap in the baseline, unlike a zero.

import type { JSX } from "preact";
import { date } from "../format";
import type { Tone } from "./marks";

export interface Bar {
  start: number;
  value: number | null;
  /** The counts behind the value. */
  detail: string;
}

interface Props {
  title: string;
  bars: Bar[];
  tone: Tone;
  format: (value: number) => string;
  /** The lowest that the top of the scale may be, so that a trifle does not fill the plot. */
  leastTop: number;
  small?: boolean;
}

export function Plot({ title, bars, tone, format, leastTop, small }: Props): JSX.Element {
  const known = bars.flatMap(({ value }) => value ?? []);
  const peak = Math.max(0, ...known);
  const top = Math.max(leastTop, peak);
  const summary =
    known.length === 0 ? "no builds" : `peak ${format(peak)}, latest ${format(known.at(-1) ?? 0)}`;
  return (
    <figure class={`plot ${tone} ${small ? "small" : ""}`}>
      <figcaption>
        {!small && <strong>{title}</strong>} <span class="muted">{summary}</span>
      </figcaption>
      <svg
        role="img"
        aria-label={`${title}: ${summary}`}
        viewBox={`0 0 ${bars.length * 10} 100`}
        preserveAspectRatio="none"
      >
        {bars.map(({ start, value, detail }, i) => {
          const height = value ? Math.max(5, (value / top) * 97) : 0;
          return (
            <g key={start}>
              <title>{`${date(start)}\n${value === null ? "No builds" : `${format(value)}: ${detail}`}`}</title>
              <rect class="slot" x={i * 10} width={10} height={100} />
              {value !== null && <rect class="base" x={i * 10 + 1} y={97} width={8} height={3} />}
              <rect x={i * 10 + 1} y={97 - height} width={8} height={height} />
            </g>
          );
        })}
      </svg>
      {!small && (
        <div class="bar muted axis">
          <span>{date(bars[0]?.start ?? 0)}</span>
          <span class="push">{date(bars.at(-1)?.start ?? 0)}</span>
        </div>
      )}
    </figure>
  );
}
