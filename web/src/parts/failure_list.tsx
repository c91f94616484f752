// All failures of an incident or a build, a page at a time. Each opens its log at its line.

import type { JSX } from "preact";
import { useList } from "../api";
import { whole } from "../format";
import { logPath } from "../paths";
import { param } from "../router";
import type { Api } from "../types";
import { Filter } from "./filters";
import { Loaded, More, NoMatch } from "./states";
import { Path, Sentence } from "./text";

/** `owner` is the path of the incident or the build. */
export function FailureList({ owner, count }: { owner: string; count: number }): JSX.Element {
  const list = useList<Api["ListedFailure"]>(`${owner}/failures`, { q: param("q"), limit: 20 });
  return (
    <section>
      <div class="bar">
        <h2>
          Failures <span class="count">{whole(count)}</span>
        </h2>
        {(count > 5 || param("q")) && <Filter label="Filter failures" />}
      </div>
      <Loaded live={list}>
        {(failures) =>
          failures.length === 0 ? (
            <NoMatch />
          ) : (
            <ul class="rows">
              {failures.map(({ builder, number, step, log_line, name, summary }, i) => (
                <li key={i} class="pair">
                  <a href={logPath(builder, number, { step }, log_line)} data-row>
                    <Path path={name} />
                  </a>
                  <span class="muted clamp">
                    <Sentence text={name === summary ? `In the step ${step}` : summary} />
                  </span>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <More list={list} />
    </section>
  );
}
