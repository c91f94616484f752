// The verdict of an incident: who is blamed or suspected, and on what evidence.

import type { JSX } from "preact";
import { percent } from "./format";
import { Cite, CommitLink, PullLink, Sentence } from "./parts";
import type { Incident, Suspect, Verdict } from "./types";

function Evidence({ suspect }: { suspect: Suspect }): JSX.Element {
  const { diff } = suspect;
  return (
    <>
      <ul class="evidence">
        {suspect.evidence.map((sentence) => (
          <li key={sentence}>
            <Sentence text={sentence} />
          </li>
        ))}
      </ul>
      {diff && (
        <pre>
          <span class="muted">{`${diff.path}:${diff.line}\n`}</span>
          <span
            class={diff.added ? "added" : "removed"}
          >{`${diff.added ? "+" : "-"} ${diff.text}`}</span>
        </pre>
      )}
    </>
  );
}

export function VerdictBox({ verdict, state }: Pick<Incident, "verdict" | "state">): JSX.Element {
  const blamed = verdict.cause === "regression" ? verdict.suspects[0] : undefined;
  return (
    <section class={`verdict ${verdict.cause}`} aria-label="Verdict">
      {blamed ? (
        <>
          <h2>
            {verdict.exposed ? "Exposed" : "Caused"} by <CommitLink commit={blamed.commit} />{" "}
            {blamed.title}
          </h2>
          <p class="muted">
            {blamed.pr !== null && <PullLink pr={blamed.pr} />} by {blamed.author}. Probability{" "}
            {percent(blamed.probability)}. <Sentence text={verdict.reason} />
          </p>
          <Evidence suspect={blamed} />
          {verdict.conflict && (
            <p>
              It fails only together with <Cite commit={verdict.conflict} />, which landed earlier.
            </p>
          )}
        </>
      ) : (
        <>
          <h2>
            {verdict.cause === "unknown" ? "No commit is blamed so far" : "No commit caused this"}
          </h2>
          <p>
            <Sentence text={verdict.reason} />
          </p>
        </>
      )}
      {verdict.advice && state === "open" && (
        <p>
          <strong>Next: </strong>
          <Sentence text={verdict.advice} />
        </p>
      )}
    </section>
  );
}

export function Commands({ verdict, state }: Pick<Incident, "verdict" | "state">): JSX.Element {
  const { reproduce, update, revert } = verdict.remedy;
  const commands = {
    "To reproduce": reproduce,
    "To update the checks": state === "open" && update,
    "To revert": state === "open" && revert,
  };
  return (
    <>
      {Object.entries(commands).map(
        ([heading, command]) =>
          command && (
            <section key={heading}>
              <h2>{heading}</h2>
              <pre>{command}</pre>
            </section>
          ),
      )}
    </>
  );
}

export function SuspectList({ verdict }: { verdict: Verdict }): JSX.Element | null {
  const suspects = verdict.suspects.slice(verdict.cause === "regression" ? 1 : 0);
  if (suspects.length === 0) return null;
  const undecided = verdict.cause === "unknown";
  return (
    <details open={undecided}>
      <summary>{undecided ? "Suspects" : "Commits that were weighed and not blamed"}</summary>
      <ul class="rows">
        {suspects.map((suspect) => (
          <li key={suspect.commit} class="suspect">
            <span class="mono">{percent(suspect.probability)}</span>
            <div>
              <CommitLink commit={suspect.commit} /> {suspect.title}
              <div class="muted">
                <Evidence suspect={suspect} />
              </div>
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}

export function LinkList({ verdict }: { verdict: Verdict }): JSX.Element | null {
  return verdict.links.length === 0 ? null : (
    <section>
      <h2>Pull requests in watched areas</h2>
      <p class="muted">A link is context, not blame.</p>
      <ul class="rows">
        {verdict.links.map((link) => (
          <li key={`${link.pr} ${link.area}`}>
            <PullLink pr={link.pr} /> {link.title.replace(` (#${link.pr})`, "")}
            <div class="muted">
              {link.relation} · {link.area} · <code>{link.via}</code>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
