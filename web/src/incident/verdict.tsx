// A verdict: who is blamed or suspected, on what evidence, and what to run next.

import type { ComponentChildren, JSX } from "preact";
import { bareTitle, blamedBy, percent } from "../format";
import { AreaLink, Cite, CiteWithTitle, CommitLink, PullLink, RepoLink } from "../parts/links";
import { causeLooks } from "../parts/marks";
import { Command, Sentence } from "../parts/text";
import type { Api } from "../types";

type Verdict = Api["Verdict"];

function Evidence({ sentences }: { sentences: string[] }): JSX.Element {
  const list = (some: string[]): JSX.Element => (
    <ul class="evidence">
      {some.map((sentence) => (
        <li key={sentence}>
          <Sentence text={sentence} />
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {list(sentences.slice(0, 2))}
      {sentences.length > 2 && (
        <details class="few">
          <summary>More evidence ({sentences.length - 2})</summary>
          {list(sentences.slice(2))}
        </details>
      )}
    </>
  );
}

const headings: Record<Api["Cause"], string> = {
  regression: "A commit caused this",
  unknown: "Not settled: no commit is blamed so far",
  infra: "No commit caused this: it is a machine's fault",
  flaky: "No commit caused this: it is flaky",
  unrelated: "No commit in the range caused this",
};

export function VerdictBox({ verdict, open }: { verdict: Verdict; open: boolean }): JSX.Element {
  const blamed = blamedBy(verdict);
  const [leading] = verdict.suspects;
  return (
    <section class={`verdict ${causeLooks[verdict.cause][1]}`} aria-label="Verdict">
      {blamed ? (
        <>
          <h2>
            {verdict.exposed ? "Exposed" : "Caused"} by <CommitLink commit={blamed.commit} row />{" "}
            {bareTitle(blamed.title, blamed.pr)}
          </h2>
          <p>
            {blamed.pr !== null && <PullLink pr={blamed.pr} />} by {blamed.author}, with a
            probability of {percent(blamed.probability)}. <Sentence text={verdict.reason} />{" "}
            <RepoLink path={`commit/${blamed.commit}`}>Diff</RepoLink>
          </p>
          <Evidence sentences={blamed.evidence} />
          {verdict.conflict && (
            <p>
              It fails only together with <Cite change={verdict.conflict} />, which landed earlier.
            </p>
          )}
        </>
      ) : (
        <>
          <h2>{headings[verdict.cause]}</h2>
          <p>
            <Sentence text={verdict.reason} />
          </p>
          {verdict.cause === "unknown" && leading && leading.probability >= 0.1 && (
            <p>
              Likeliest, at {percent(leading.probability)}: <CiteWithTitle change={leading} />
            </p>
          )}
        </>
      )}
      {verdict.advice && open && (
        <p>
          <strong>Next: </strong>
          <Sentence text={verdict.advice} />
        </p>
      )}
    </section>
  );
}

export function Commands({
  verdict,
  open,
}: {
  verdict: Verdict;
  open: boolean;
}): JSX.Element | null {
  const { reproduce, update, revert, revert_note } = verdict.remedy;
  if (!reproduce && !(open && (update || revert || revert_note))) return null;
  return (
    <section>
      <h2>
        Commands <span class="aside">for the top of a checkout</span>
      </h2>
      {reproduce && <Command title="Reproduce" text={reproduce} />}
      {open && update && <Command title="Update the checks" text={update} />}
      {open && revert && <Command title="Revert" text={revert} />}
      {open && revert_note && (
        <p class="muted">
          <Sentence text={revert_note} />
        </p>
      )}
    </section>
  );
}

interface SuspectsProps {
  verdict: Verdict;
  actions?: (suspect: Api["Suspect"]) => ComponentChildren;
}

export function Suspects({ verdict, actions }: SuspectsProps): JSX.Element | null {
  const suspects = verdict.suspects.slice(blamedBy(verdict) ? 1 : 0);
  const likely = verdict.cause === "unknown" ? suspects.slice(0, 3) : [];
  const others = suspects.slice(likely.length);
  const rows = (some: Api["Suspect"][]): JSX.Element => (
    <ul class="rows">
      {some.map((suspect) => (
        <li key={suspect.commit} class="suspect">
          <strong class="mono">{percent(suspect.probability)}</strong>
          <div>
            <CommitLink commit={suspect.commit} row /> {suspect.title}
            <div class="muted">
              <Evidence sentences={suspect.evidence} />
            </div>
          </div>
          {actions && <div class="bar">{actions(suspect)}</div>}
        </li>
      ))}
    </ul>
  );
  return suspects.length === 0 ? null : (
    <section>
      {likely.length > 0 && <h2>Suspects</h2>}
      {likely.length > 0 && rows(likely)}
      {others.length > 0 && (
        <details class="fold">
          <summary>
            {likely.length > 0 ? "Less likely commits" : "Commits that were weighed and not blamed"}{" "}
            <span class="count">{others.length}</span>
          </summary>
          {rows(others)}
        </details>
      )}
    </section>
  );
}

const relations: Record<Api["Link"]["relation"], string> = {
  suspect: "suspect",
  "in-range": "in the range",
  recent: "merged lately",
  open: "open",
};

export function Links({ links }: Pick<Verdict, "links">): JSX.Element | null {
  return links.length === 0 ? null : (
    <section>
      <h2>
        Pull requests by area <span class="aside">context, not blame</span>
      </h2>
      {[...new Set(links.map(({ area }) => area))].map((area) => (
        <div key={area}>
          <h3>
            <AreaLink name={area} />
          </h3>
          <ul class="rows">
            {links
              .filter((link) => link.area === area)
              .map((link) => (
                <li key={link.pr} class="pair">
                  <span>
                    <CiteWithTitle change={link} row />
                    <span class="tag">{relations[link.relation]}</span>
                  </span>
                  <span class="mono muted">{link.via}</span>
                </li>
              ))}
          </ul>
        </div>
      ))}
    </section>
  );
}
