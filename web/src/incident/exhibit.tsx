// What failed: the check beside the actual output, and the suspect's changed line.

import type { ComponentChildren, JSX } from "preact";
import { baseName, blamedBy, countOf } from "../format";
import { Sentence } from "../parts/text";
import type { Api } from "../types";

function Pane(props: {
  title: string;
  place?: string | null;
  tone: string;
  text: string;
}): JSX.Element {
  return (
    <div class={`pane ${props.tone}`}>
      <div>
        <strong>{props.title}</strong> <span class="muted">{props.place}</span>
      </div>
      <pre>{props.text}</pre>
    </div>
  );
}

const placeOf = ({ file, line }: { file: string | null; line: number | null }): string | null =>
  file && baseName(file) + (line ? `:${line}` : "");

function CheckPanes({ check }: { check: Api["Check"] }): JSX.Element {
  const guess = check.intruding ? "the line at fault" : "FileCheck's nearest match";
  return (
    <>
      <Pane
        title="Failed check"
        place={placeOf(check)}
        tone="plain"
        text={[`${check.directive}: ${check.expected ?? ""}`, ...check.variables].join("\n")}
      />
      <Pane
        title="Actual output"
        place={check.actual && guess}
        tone={check.actual ? "red" : "grey"}
        text={check.actual ?? "(no line comes close)"}
      />
    </>
  );
}

interface Props {
  failure: Api["Failure"];
  verdict?: Api["Verdict"];
  /** Shown beside the heading. */
  children?: ComponentChildren;
}

export function Exhibit({ failure, verdict, children }: Props): JSX.Element {
  const [check, ...moreChecks] = failure.checks;
  const blamed = verdict && blamedBy(verdict);
  const diff = (verdict?.cause === "unknown" ? verdict.suspects[0] : blamed)?.diff;
  return (
    <section>
      <div class="bar">
        <h2>What failed</h2>
        <span class="push">{children}</span>
      </div>
      <p>
        <Sentence text={failure.summary} />
      </p>
      <div class="panes">
        {check ? (
          <CheckPanes check={check} />
        ) : (
          failure.key_line && (
            <Pane
              title="The log says"
              place={placeOf(failure)}
              tone="red"
              text={failure.key_line.trim()}
            />
          )
        )}
        {diff && (
          <Pane
            title={blamed ? "The commit's line" : "The likeliest suspect's line"}
            place={`${baseName(diff.path)}:${diff.line}`}
            tone={diff.added ? "green" : "red"}
            text={`${diff.added ? "+" : "-"} ${diff.text}`}
          />
        )}
      </div>
      {moreChecks.length > 0 && (
        <details class="few">
          <summary>{countOf(moreChecks.length, "more failed check")}</summary>
          <div class="panes">
            {moreChecks.map((other, i) => (
              <CheckPanes key={i} check={other} />
            ))}
          </div>
        </details>
      )}
      {failure.excerpt && (
        <details class="few">
          <summary>Log excerpt</summary>
          <pre>{failure.excerpt}</pre>
        </details>
      )}
    </section>
  );
}
