// An incident's bisection: its state, its probes, the buttons, and the command to paste.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf } from "./format";
import { Ago, CommitLink, Sentence } from "./parts";

export interface Probe {
  commit: string;
  state: string;
  result: "good" | "bad" | "skip" | null;
  asked_at: number;
  builder: string;
  number: number | null;
  url: string | null;
}

export interface Bisection {
  state: "none" | "running" | "settled" | "unneeded" | "stopped" | "exhausted" | "failed";
  note: string | null;
  can_start: boolean;
  runner: string | null;
  probes: Probe[];
  runs_left: number | null;
  budget: { daily: number; left: number } | null;
  command: string | null;
}

const resultLabels = { good: "✓ good", bad: "✕ bad", skip: "– skipped" };

function ProbeRow({ probe }: { probe: Probe }): JSX.Element {
  const build = probe.number !== null && `${probe.builder} #${probe.number}`;
  return (
    <li>
      <CommitLink commit={probe.commit} />{" "}
      <span
        class={probe.result === "bad" ? "removed" : probe.result === "good" ? "added" : "muted"}
      >
        {probe.result ? resultLabels[probe.result] : probe.state}
      </span>{" "}
      <span class="muted">
        {probe.url ? <a href={probe.url}>{build}</a> : build} <Ago time={probe.asked_at} />
      </span>
    </li>
  );
}

async function send(incident: number, method: string, token: string): Promise<Bisection> {
  const reply = await fetch(`/api/v1/incidents/${incident}/bisection`, {
    method,
    headers: { authorization: `Bearer ${token}` },
  }).catch(() => {
    throw new Error("the daemon does not answer");
  });
  const body = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(body.detail ?? `the daemon answered with status ${reply.status}`);
  return body;
}

/** Asks for the token unless it is given one. Nothing if there is no range to bisect. */
export function BisectionView(props: {
  incident: number;
  bisection: Bisection;
  token?: string;
}): JSX.Element | null {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState("");
  // A reply is shown until the page's next refresh brings something newer.
  const [reply, setReply] = useState<{ replaces: Bisection; value: Bisection }>();
  const bisection = reply?.replaces === props.bisection ? reply.value : props.bisection;
  const { state, note, runner, probes, runs_left, budget, command } = bisection;
  if (state === "none" && command === null) return null;
  const running = state === "running";

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    try {
      const value = await send(props.incident, running ? "DELETE" : "POST", props.token || typed);
      setReply({ replaces: props.bisection, value });
      setError("");
    } catch (failure) {
      setError((failure as Error).message);
    }
  };

  return (
    <section aria-labelledby="bisection">
      <h2 id="bisection">Bisection</h2>
      <p>
        {state !== "none" && (
          <>
            <span class="badge">{state}</span> {countOf(probes.length, "probe")} on {runner}
            {runs_left !== null && `, about ${runs_left} to go`}.{" "}
          </>
        )}
        {note && <Sentence text={note} />}{" "}
        {budget && (
          <span class="muted">
            {budget.left} of {countOf(budget.daily, "daily probe")} left.
          </span>
        )}
      </p>
      {probes.length > 0 && (
        <details open={running}>
          <summary>Probes</summary>
          <ol class="rows">
            {probes.map((probe, index) => (
              <ProbeRow key={index} probe={probe} />
            ))}
          </ol>
        </details>
      )}
      {(running || bisection.can_start) && (
        <form onSubmit={submit}>
          {!props.token && (
            <label>
              Token{" "}
              <input
                type="password"
                required
                value={typed}
                onInput={(event) => setTyped(event.currentTarget.value)}
              />{" "}
            </label>
          )}
          <button type="submit">{running ? "Stop the bisection" : `Bisect on ${runner}`}</button>
        </form>
      )}
      {error && (
        <p class="notice alarm" role="alert">
          Cannot do that: {error}
        </p>
      )}
      {command !== null && (
        <details open={runner === null}>
          <summary>Bisect in your own checkout</summary>
          <pre>{command}</pre>
        </details>
      )}
    </section>
  );
}
