// One incident: the verdict first, then the failure, the commands and the history.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useLive } from "../api";
import { date, subjectOf } from "../format";
import { Bisection } from "../incident/bisection";
import { Decisions, SuspectButtons } from "../incident/decisions";
import { Exhibit } from "../incident/exhibit";
import { Facts, Timeline } from "../incident/facts";
import { Grid } from "../incident/grid";
import { Commands, Links, Suspects, VerdictBox } from "../incident/verdict";
import { CommentBody, CommentFacts } from "../parts/comment";
import { FailureList } from "../parts/failure_list";
import { Title } from "../parts/incident_rows";
import { Cite } from "../parts/links";
import { Badge, causeLooks } from "../parts/marks";
import { Loaded } from "../parts/states";
import { logPath } from "../paths";
import { replace, useTitle } from "../router";
import type { Api } from "../types";

type Props = { incident: Api["IncidentDetail"] };

function State({ incident }: Props): JSX.Element {
  const ending = incident.revert ?? incident.fix;
  return (
    <span>
      <Badge look={causeLooks[incident.verdict.cause]} /> · <strong>{incident.state}</strong>
      {ending && [" by ", <Cite key="ending" change={ending} />]}
      {incident.reland && [", relanded as ", <Cite key="reland" change={incident.reland} />]}
      {incident.muted_until !== null && ` · muted until ${date(incident.muted_until)}`}
      <span class="muted"> · incident {incident.id}</span>
    </span>
  );
}

function Incident({ incident }: Props): JSX.Element {
  const { id, verdict, comment, failure } = incident;
  const open = incident.state === "open";
  const [build] = incident.builds;
  return (
    <>
      <h1>
        <Title incident={incident} most={100} />
      </h1>
      <div class="bar spread">
        <State incident={incident} />
        <Decisions incident={incident} />
      </div>
      <div class="columns">
        <div>
          <VerdictBox verdict={verdict} open={open} />
          <Exhibit failure={failure} verdict={verdict}>
            {build && (
              <a href={logPath(build.builder, build.number, { incident: id })} data-row>
                Open the log at the failure
              </a>
            )}
          </Exhibit>
          <Commands verdict={verdict} open={open} />
          <Suspects
            verdict={verdict}
            actions={(suspect) => <SuspectButtons incident={incident} suspect={suspect} />}
          />
          <Bisection incident={incident} />
        </div>
        <Facts incident={incident} />
      </div>
      <Grid incident={incident} />
      {incident.finding_count > 1 && (
        <FailureList owner={`/incidents/${id}`} count={incident.finding_count} />
      )}
      <Links links={verdict.links} />
      <Timeline incident={incident} />
      {comment && (
        <section>
          <h2>
            Comment on <Cite change={{ ...comment, title: "" }} />
          </h2>
          <p>
            <CommentFacts comment={comment} />
          </p>
          <CommentBody body={comment.body} />
        </section>
      )}
    </>
  );
}

export function IncidentPage({ id }: { id: string }): JSX.Element {
  const live = useLive<Api["IncidentDetail"]>(`/incidents/${encodeURIComponent(id)}?failures=0`);
  const { data } = live;
  useTitle(data && (subjectOf(data.failure) ?? data.failure.summary));
  useEffect(() => {
    if (data && String(data.id) !== id) replace(`/incidents/${data.id}${location.search}`); // It was merged.
  }, [data?.id]);
  return (
    <Loaded live={live} page="incident">
      {(incident) => <Incident incident={incident} />}
    </Loaded>
  );
}
