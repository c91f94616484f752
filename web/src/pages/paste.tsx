// The paste box: triages a log or another bot's comment. Nothing is stored.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../api";
import { countOf, subjectOf, whole } from "../format";
import { Exhibit } from "../incident/exhibit";
import { Commands, Links, Suspects, VerdictBox } from "../incident/verdict";
import { IncidentSection } from "../parts/incident_rows";
import { Badge, causeLooks } from "../parts/marks";
import { Empty } from "../parts/states";
import { Path, Sentence } from "../parts/text";
import { buildPath, withQuery } from "../paths";
import { navigate, useTitle } from "../router";
import type { Api } from "../types";

interface Answer {
  parsed: Api["ParsedLog"];
  triage?: Api["Triage"];
  /** What the log was judged against, or why it was not. */
  note: string;
}

/** Outlives the page, so that following a link and coming back loses nothing. */
const draft: { log: string; range: string; answer?: Answer; due?: boolean } = {
  log: "",
  range: "",
};

/** Opens the paste box with `log` in it, and triages that. */
export function handOver(log: string): void {
  Object.assign(draft, { log, range: "", answer: undefined, due: true });
  navigate("/triage");
}

const post = <T,>(path: string, body: object): Promise<T> =>
  call(path, { method: "POST", body: JSON.stringify(body) });

/** A pull request becomes its commit. Anything else is left to git. */
async function rangeOf(typed: string): Promise<Omit<Api["NewTriage"], "log">> {
  const [good, bad] = typed.split(/\s*\.{2,3}\s*/);
  if (bad) return { good, bad };
  const found = await call<Api["Search"]>(withQuery("/search", { q: typed }));
  if (found.commit) return { commit: found.commit.commit };
  if (found.read_as !== "pull") return { commit: typed };
  if (!found.pull) throw new Error(`no commit of the watched branch names ${typed}`);
  const { commit } = await call<Api["PullDetail"]>(`/pulls/${found.pull.pr}`);
  if (commit === null) throw new Error(`${typed} is still open, so no builder has built it`);
  return { commit };
}

async function answerTo(log: string, typed: string): Promise<Answer> {
  const parsed = await post<Api["ParsedLog"]>("/parse", { log });
  const pr = parsed.report?.pr;
  // The stored build was judged with every other builder's help, which one log cannot better.
  if (!typed && parsed.build) return { parsed, note: "" };
  const range = typed || (pr ? `#${pr}` : "");
  if (!range)
    return {
      parsed,
      note: "To learn which commit did it, give a commit, a pull request or a range.",
    };
  try {
    const triage = await post<Api["Triage"]>("/triage", { log, ...(await rangeOf(range)) });
    return { parsed, triage, note: `Judged from this log alone, against ${range}.` };
  } catch (error) {
    return { parsed, note: `No verdict: ${(error as Error).message}.` };
  }
}

function Failures({ answer: { parsed, triage } }: { answer: Answer }): JSX.Element {
  const failures: (Api["Failure"] & { verdict?: Api["Verdict"] })[] =
    triage?.failures ?? parsed.failures;
  const most = 50;
  if (failures.length === 0)
    return (
      <Empty title="No failure was recognised">
        Paste the failing step's whole log, if you have it.
      </Empty>
    );
  return (
    <section>
      <h2>
        {countOf(failures.length, "failure")}{" "}
        {parsed.truncated && <span class="aside">and perhaps more</span>}
      </h2>
      {failures.slice(0, most).map((failure, i) => (
        <details key={i} class="standing" open={i === 0}>
          <summary data-row>
            {failure.verdict && <Badge look={causeLooks[failure.verdict.cause]} />}{" "}
            <Path path={subjectOf(failure) ?? failure.kind} />
            <span class="tag">{failure.kind}</span>
          </summary>
          <div class="inset">
            <Exhibit failure={failure} verdict={failure.verdict} />
            {failure.advice && !triage && (
              <p>
                <Sentence text={failure.advice} />
              </p>
            )}
          </div>
        </details>
      ))}
      {failures.length > most && <p class="muted">and {whole(failures.length - most)} more</p>}
    </section>
  );
}

function Result({ answer }: { answer: Answer }): JSX.Element {
  const { parsed, triage, note } = answer;
  const { build } = parsed;
  return (
    <>
      {build && (
        <p class="notice">
          This tells of{" "}
          <a href={buildPath(build.builder, build.number)} data-row>
            {build.builder} #{build.number}
          </a>
          , which has been triaged here together with the other builders.
        </p>
      )}
      {note && <p class="notice">{note}</p>}
      {triage && <VerdictBox verdict={triage.verdict} open />}
      <IncidentSection title="The same failure in this lab" incidents={parsed.incidents} />
      <Failures answer={answer} />
      {triage && (
        <>
          <Commands verdict={triage.verdict} open />
          <Suspects verdict={triage.verdict} />
          <Links links={triage.verdict.links} />
        </>
      )}
    </>
  );
}

export function PastePage(): JSX.Element {
  useTitle("Paste a log");
  const [state, setState] = useState({ busy: false, error: "" });
  const result = useRef<HTMLDivElement>(null);
  const run = async (): Promise<void> => {
    if (state.busy) return;
    Object.assign(draft, { answer: undefined, due: false });
    setState({ busy: true, error: "" });
    try {
      draft.answer = await answerTo(draft.log, draft.range.trim());
      setState({ busy: false, error: "" });
      result.current?.focus();
    } catch (error) {
      setState({ busy: false, error: (error as Error).message });
    }
  };
  useEffect(() => {
    if (draft.due) run();
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    run();
  };
  const edit =
    (field: "log" | "range") =>
    (event: JSX.TargetedEvent<HTMLInputElement | HTMLTextAreaElement>) => {
      draft[field] = event.currentTarget.value;
    };
  return (
    <>
      <h1>Triage a log</h1>
      <form class="fields" onSubmit={submit}>
        <label>
          A build's log, or a bot's comment. Nothing is stored.
          <textarea
            id="filter"
            class="mono"
            rows={7}
            required
            spellcheck={false}
            wrap="off"
            value={draft.log}
            onInput={edit("log")}
          />
        </label>
        <div class="bar">
          <label class="choice">
            Suspected commit, PR or range
            <input
              placeholder="optional: 3f9c2ab, #115291 or good..bad"
              size={38}
              value={draft.range}
              onInput={edit("range")}
            />
          </label>
          <button type="submit" class="primary" aria-disabled={state.busy}>
            {state.busy ? "Working…" : "Triage"}
          </button>
        </div>
      </form>
      {state.error && (
        <p class="notice red" role="alert">
          Cannot triage this: {state.error}.
        </p>
      )}
      <div ref={result} tabIndex={-1}>
        {draft.answer && <Result answer={draft.answer} />}
      </div>
    </>
  );
}
