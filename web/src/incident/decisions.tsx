// The buttons by which a person overrules the model.

import type { ComponentChildren, JSX } from "preact";
import { blamedBy } from "../format";
import { WriteButton } from "../parts/write";
import type { Api } from "../types";

type Incident = Api["IncidentDetail"];

interface Props {
  incident: Incident;
  action: Api["Action"];
  commit?: string;
  label: string;
  title: string;
  children: ComponentChildren;
}

function Decide({ incident, action, commit, label, title, children }: Props): JSX.Element {
  const body = ({ days, author, note }: Record<string, string>): Api["NewDecision"] => ({
    action,
    commit,
    author,
    note,
    until: days ? Math.floor(Date.now() / 1000) + Number(days) * 86400 : undefined,
  });
  return (
    <WriteButton
      label={label}
      title={title}
      path={`/incidents/${incident.id}/decisions`}
      body={body}
    >
      <p>{children}</p>
      {action === "mute" && (
        <label>
          For how many days
          <input name="days" type="number" min={1} max={365} defaultValue="7" required />
        </label>
      )}
      <label>
        Your name (optional, public)
        <input name="author" maxLength={100} />
      </label>
      <label>
        Note (optional, public)
        <input name="note" maxLength={1000} />
      </label>
    </WriteButton>
  );
}

export function SuspectButtons(props: {
  incident: Incident;
  suspect: Api["Suspect"];
}): JSX.Element {
  const { incident } = props;
  const { commit, title } = props.suspect;
  const hash = commit.slice(0, 10);
  return (
    <>
      <Decide
        incident={incident}
        action="confirm"
        commit={commit}
        label="Confirm"
        title={`Confirm ${hash}`}
      >
        “{title}” is blamed for certain, and gets its comment.
      </Decide>
      <Decide
        incident={incident}
        action="reject"
        commit={commit}
        label="Reject"
        title={`Reject ${hash}`}
      >
        “{title}” is ruled out, any comment on it is retracted, and the other commits are weighed
        again.
      </Decide>
    </>
  );
}

export function Decisions({ incident }: { incident: Incident }): JSX.Element {
  const blamed = blamedBy(incident.verdict);
  return (
    <div class="bar">
      {blamed && <SuspectButtons incident={incident} suspect={blamed} />}
      {incident.muted_until === null ? (
        <Decide incident={incident} action="mute" label="Mute" title="Mute this incident">
          No comment is made or edited meanwhile, except to retract one. Triage goes on.
        </Decide>
      ) : (
        <Decide incident={incident} action="unmute" label="Unmute" title="Unmute this incident">
          Comments are made and edited again.
        </Decide>
      )}
      {incident.verdict.cause !== "flaky" && (
        <Decide incident={incident} action="flake" label="Mark as flaky" title="Mark as flaky">
          No commit is blamed for these failures, and later ones start as a known flake.
        </Decide>
      )}
      {incident.decisions.length > 0 && (
        <Decide
          incident={incident}
          action="clear"
          label="Withdraw decisions"
          title="Withdraw all decisions"
        >
          The model alone judges this incident again.
        </Decide>
      )}
    </div>
  );
}
