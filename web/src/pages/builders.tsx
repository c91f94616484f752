// All builders, each with its newest results.

import type { JSX } from "preact";
import { useList } from "../api";
import { rate, whole } from "../format";
import { Choice, Filter } from "../parts/filters";
import { ResultBadge, Strip } from "../parts/marks";
import { Calm, Loaded, NoMatch } from "../parts/states";
import { Ago } from "../parts/text";
import { builderPath } from "../paths";
import { param, useTitle } from "../router";
import type { Api } from "../types";

function Row({ builder }: { builder: Api["Builder"] }): JSX.Element {
  const { name, last_build, build_count } = builder;
  return (
    <li class="builder">
      <a href={builderPath(name)} data-row>
        {name}
      </a>
      <span>
        {last_build && <ResultBadge result={last_build.result} />}{" "}
        <span class="muted">{last_build && <Ago time={last_build.finished_at} />}</span>
      </span>
      <span class="muted">
        {rate(builder.failed_build_count / Math.max(1, build_count))} red of {whole(build_count)}
      </span>
      <Strip builder={name} builds={builder.recent ?? []} />
    </li>
  );
}

export function BuildersPage(): JSX.Element {
  useTitle("Builders");
  const list = useList<Api["Builder"]>("/builders", { recent: 20, limit: 1000 }, Infinity);
  const text = param("q").trim().toLowerCase();
  const wanted = ({ name, tags, last_build }: Api["Builder"]): boolean =>
    [name, ...tags].some((word) => word.toLowerCase().includes(text)) &&
    ["", last_build?.result].includes(param("result"));
  const red = list.data?.filter(({ last_build }) => last_build?.result === "failure");
  return (
    <>
      <div class="bar top">
        <h1>
          Builders{" "}
          {red && list.data?.length !== 0 && (
            <span class="aside">
              {red.length} of {list.data?.length} are red
            </span>
          )}
        </h1>
        <Filter label="Filter by name or tag" />
        <Choice name="result" label="Last result" values={["failure", "success", "exception"]} />
      </div>
      <Loaded live={list}>
        {(builders) => {
          if (builders.length === 0) return <Calm title="No builders" />;
          if (!builders.some(wanted)) return <NoMatch />;
          return (
            <ul class="rows">
              {builders.filter(wanted).map((builder) => (
                <Row key={builder.name} builder={builder} />
              ))}
            </ul>
          );
        }}
      </Loaded>
    </>
  );
}
