// Causes and results. Each has a shape as well as a colour.

import type { JSX } from "preact";
import { ago } from "../format";
import { buildPath } from "../paths";
import type { Api } from "../types";

export type Tone = "red" | "amber" | "violet" | "green" | "grey";
export type Look = readonly [glyph: string, tone: Tone, words: string];

export const causeLooks: Record<Api["Cause"], Look> = {
  regression: ["✕", "red", "regression"],
  unknown: ["?", "amber", "unknown"],
  infra: ["■", "violet", "infra"],
  unrelated: ["○", "grey", "unrelated"],
  flaky: ["~", "grey", "flaky"],
};

export const outcomeLooks: Record<Api["Outcome"], Look> = {
  failed: ["✕", "red", "failed"],
  passed: ["✓", "green", "passed"],
  "failed-otherwise": ["○", "amber", "failed otherwise"],
  interrupted: ["–", "grey", "interrupted"],
};

export function Badge({ look: [glyph, tone, words] }: { look: Look }): JSX.Element {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{glyph} </span>
      {words}
    </span>
  );
}

export function ResultBadge({ result }: { result: Api["Result"] }): JSX.Element {
  const passed = result === "success" || result === "warnings";
  const [glyph, tone] =
    outcomeLooks[passed ? "passed" : result === "failure" ? "failed" : "interrupted"];
  return <Badge look={[glyph, tone, result]} />;
}

/** There are hundreds on a page, so Tab skips them. The builder's page lists the same builds. */
export function Cell({ builder, mark }: { builder: string; mark: Api["Mark"] }): JSX.Element {
  const [glyph, tone, words] = outcomeLooks[mark.outcome];
  const label = `Build ${mark.number} ${words}, ${ago(mark.finished_at)}`;
  return (
    <a
      class={`cell ${tone}`}
      href={buildPath(builder, mark.number)}
      tabIndex={-1}
      title={`${builder}\n${label}`}
      aria-label={label}
    >
      {glyph}
    </a>
  );
}

export function Strip({ builder, builds }: Api["Strip"]): JSX.Element {
  return (
    <span class="strip">
      {builds.map((mark) => (
        <Cell key={mark.number} builder={builder} mark={mark} />
      ))}
    </span>
  );
}

export function Legend(): JSX.Element {
  return (
    <span class="legend">
      {Object.values(outcomeLooks).map(([glyph, tone, words]) => (
        <span key={words}>
          <span class={`cell ${tone}`} aria-hidden="true">
            {glyph}
          </span>{" "}
          {words}
        </span>
      ))}
    </span>
  );
}
