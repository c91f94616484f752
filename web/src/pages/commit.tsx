// "Was it me?", for a commit or a pull request.

import type { JSX } from "preact";
import { useLive } from "../api";
import { bareTitle, blamedBy, countOf, percent, whole } from "../format";
import { Filter } from "../parts/filters";
import { IncidentSection, Title } from "../parts/incident_rows";
import { AreaLink, Cite, Few, Outside, RepoLink } from "../parts/links";
import { Badge, type Look, type Tone } from "../parts/marks";
import { Loaded, NoMatch } from "../parts/states";
import { Ago, Path, Sentence } from "../parts/text";
import { builderPath, buildPath } from "../paths";
import { param, useTitle } from "../router";
import type { Api } from "../types";

type Change = Api["CommitDetail"] | Api["OpenPullDetail"];
type Props = { change: Change };

const standings: Record<Api["Standing"], Look> = {
  "failed-because-of-it": ["✕", "red", "Failed because of it"],
  undecided: ["?", "amber", "Failed, cause not settled"],
  "failed-for-another-reason": ["○", "grey", "Failed for another reason"],
  "not-built": ["…", "grey", "Not built yet"],
  "reverted-before-built": ["↩", "grey", "Reverted before it was built"],
  passed: ["✓", "green", "Passed"],
};

const blames = (change: Change, { verdict }: Api["Incident"]): boolean =>
  blamedBy(verdict)?.commit === change.commit;

/** "No" is said only when nothing undecided has the commit in its range. */
function answerOf(change: Change): [tone: Tone, heading: string, detail: string] {
  if (change.state === "open")
    return ["grey", "No: it is still open", "The builders build only what has been merged."];
  const count = (standing: Api["Standing"]): number =>
    change.builders.filter((builder) => builder.standing === standing).length;
  const broken = count("failed-because-of-it");
  const blame = change.incidents.find((incident) => blames(change, incident));
  if (blame || broken > 0) {
    const did = blame?.verdict.exposed ? "exposed a failure on" : "broke";
    return ["red", `Yes: it ${did} ${countOf(broken, "builder")}`, blame?.verdict.reason ?? ""];
  }
  const doubts = change.incidents.filter(({ verdict }) => verdict.cause === "unknown");
  if (doubts.length > 0 || count("undecided") > 0) {
    const chances = doubts.flatMap(({ verdict }) =>
      verdict.suspects
        .filter(({ commit }) => commit === change.commit)
        .map((one) => one.probability),
    );
    const rank =
      chances.length > 0
        ? `Its probability is ${percent(Math.max(...chances))}.`
        : doubts.length > 0
          ? "It is not among the likeliest suspects."
          : "";
    return [
      "amber",
      "Not settled: it is not blamed so far",
      `It is in the range of a failure whose cause is not known. ${rank}`,
    ];
  }
  const built = count("passed") + count("failed-for-another-reason");
  if (built === 0) return ["grey", "Not known: no builder has built it", ""];
  const waiting = count("not-built");
  const detail = `${countOf(built, "builder")} built it, and no failure is blamed on it.`;
  // Another failure may have kept every build from reaching the change.
  if (change.revert || count("passed") === 0)
    return ["grey", "No failure here is blamed on it", detail];
  if (waiting === 0) return ["green", "No: it broke nothing", detail];
  return [
    "green",
    "No: it has broken nothing so far",
    `${detail} ${whole(waiting)} more ${waiting === 1 ? "has" : "have"} yet to build it.`,
  ];
}

function Answer({ change }: Props): JSX.Element {
  const [tone, heading, detail] = answerOf(change);
  return (
    <section class={`verdict ${tone}`} aria-label="Was it this change?">
      <div class="muted">Was it this change?</div>
      <h2>{heading}</h2>
      {change.incidents
        .filter((incident) => blames(change, incident))
        .map((incident) => (
          <p key={incident.id}>
            <a href={`/incidents/${incident.id}`} data-row>
              <Title incident={incident} />
            </a>
            : <Sentence text={incident.failure.summary} />
          </p>
        ))}
      <p>
        <Sentence text={detail} />
        {change.revert && [
          " It was reverted by ",
          <Cite key="revert" change={change.revert} />,
          ".",
        ]}
      </p>
    </section>
  );
}

function Standings({ change }: Props): JSX.Element | null {
  const text = param("q").trim().toLowerCase();
  const shown = change.builders.filter(({ name }) => name.toLowerCase().includes(text));
  return change.builders.length === 0 ? null : (
    <section>
      <div class="bar">
        <h2>On every builder</h2>
        <Filter label="Filter builders" />
      </div>
      {shown.length === 0 && <NoMatch />}
      {Object.entries(standings).map(([standing, look]) => {
        const builders = shown.filter((builder) => builder.standing === standing);
        return (
          builders.length > 0 && (
            <details
              key={standing}
              class="standing"
              open={builders.length <= (look[1] === "red" ? 60 : 12)}
            >
              <summary data-row>
                <Badge look={look} /> <span class="count">{builders.length}</span>
              </summary>
              <ul class="names">
                {builders.map(({ name, build }) => (
                  <li key={name}>
                    <a href={build === null ? builderPath(name) : buildPath(name, build)} data-row>
                      {name}
                      {build !== null && ` #${build}`}
                    </a>
                  </li>
                ))}
              </ul>
            </details>
          )
        );
      })}
    </section>
  );
}

function Files({ change }: Props): JSX.Element {
  const unlisted = change.file_count - change.files.length;
  return (
    <details class="fold" open={change.files.length <= 10}>
      <summary>
        Changed files <span class="count">{whole(change.file_count)}</span>
      </summary>
      {change.state === "open" && !change.files_current && (
        <p class="muted">Its newest push has not been read yet.</p>
      )}
      <ul class="rows">
        {change.files.map(({ path, status, functions }) => (
          <li key={path} class="pair">
            <span>
              <Path path={path} />
              {status !== "modified" && <span class="tag">{status}</span>}
            </span>
            <span class="mono muted clamp">{functions?.join(", ")}</span>
          </li>
        ))}
        {unlisted > 0 && <li class="muted">and {whole(unlisted)} more</li>}
      </ul>
    </details>
  );
}

function Sources({ change }: Props): JSX.Element {
  if (change.state === "open") return <Outside url={change.url}>Pull request</Outside>;
  return (
    <>
      <span class="mono">{change.commit.slice(0, 10)}</span>
      <RepoLink path={`commit/${change.commit}`}>Commit</RepoLink>
      {change.pr !== null && <RepoLink path={`pull/${change.pr}`}>Pull request</RepoLink>}
    </>
  );
}

export function CommitPage({ path }: { path: string }): JSX.Element {
  const live = useLive<Change>(path);
  useTitle(live.data?.title);
  return (
    <Loaded live={live} page={path.startsWith("/pulls") ? "pull request" : "commit"}>
      {(change) => (
        <>
          <h1>
            {bareTitle(change.title, change.pr)}{" "}
            {change.pr !== null && <span class="muted hash">#{change.pr}</span>}
          </h1>
          <div class="bar muted">
            <span>
              <strong>{change.state}</strong> · {change.author} · <Ago time={change.time} />
            </span>
            <Sources change={change} />
            {change.areas.length > 0 && (
              <span>
                In <Few items={change.areas.map((area) => <AreaLink key={area} name={area} />)} />
              </span>
            )}
          </div>
          <Answer change={change} />
          <Standings change={change} />
          <IncidentSection
            title="Other failures with it in their range"
            incidents={change.incidents.filter((incident) => !blames(change, incident))}
          />
          <Files change={change} />
        </>
      )}
    </Loaded>
  );
}
