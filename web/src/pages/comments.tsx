// What the bot has said or would have said, and how often it was right.

import type { JSX } from "preact";
import { useList } from "../api";
import { ago, countOf, rate, whole, words } from "../format";
import { CommentBody, CommentFacts, Headline } from "../parts/comment";
import { Figures } from "../parts/figures";
import { Choice } from "../parts/filters";
import { Cite } from "../parts/links";
import { Calm, Loaded, More, NoMatch } from "../parts/states";
import { Steady } from "../parts/steady";
import { WriteButton } from "../parts/write";
import { param, useTitle } from "../router";
import { useStatus } from "../status";
import type { Api } from "../types";

const states: Api["CommentState"][] = ["blaming", "resolved", "retracted"];
const deliveries: Api["Delivery"][] = [
  "recorded",
  "queued",
  "posted",
  "outside-pilot",
  "dropped",
  "expired",
  "deleted",
];

function Record({ record }: { record: Api["BlameRecord"] }): JSX.Element {
  const { blames, confirmed, confirmed_by: by, retracted, unsettled } = record;
  const settled = confirmed + retracted;
  return (
    <Figures
      figures={[
        [
          "Held up",
          settled > 0 ? rate(confirmed / settled) : "–",
          `${whole(confirmed)} of ${countOf(settled, "settled blame")}`,
        ],
        ["Blames", whole(blames), "that got a comment"],
        [
          "Confirmed",
          whole(confirmed),
          `${by.revert} by a revert, ${by.fix} by a fix, ${by.person} by a person`,
        ],
        ["Retracted", whole(retracted), "when the evidence turned"],
        ["Unsettled", whole(unsettled), "neither, so far"],
      ]}
    />
  );
}

function Bot({ bot }: { bot: Api["Bot"] }): JSX.Element {
  const { paused, problems, github } = bot;
  if (!bot.posting)
    return (
      <p class="notice">Posting is off. Comments are recorded here, and nobody is notified.</p>
    );
  const waits = Object.entries(bot.waiting_for).map(([why, count]) => `${count} for “${why}”`);
  return (
    <div class={`notice ${paused || github?.error || problems.length > 0 ? "amber" : ""}`}>
      <div class="bar spread">
        <span>
          {paused
            ? `Posting was paused ${ago(paused.since)}${paused.reason ? `: ${paused.reason}` : ""}.`
            : "Posting is on."}{" "}
          {bot.sent_last_hour} of this hour's {bot.hourly_cap} were sent, and {bot.unsent} are
          waiting
          {waits.length > 0 && ` (${waits.join(", ")})`}.
        </span>
        <span class="bar">
          {paused ? (
            <WriteButton label="Resume" title="Resume posting" path="/bot/resume">
              <p>What has been waiting goes out, up to the hourly cap.</p>
            </WriteButton>
          ) : (
            <WriteButton
              label="Pause"
              title="Pause posting"
              path="/bot/pause"
              body={(fields) => fields}
            >
              <p>Nothing is written to GitHub until someone resumes.</p>
              <label>
                Reason (optional, public)
                <input name="reason" maxLength={500} />
              </label>
            </WriteButton>
          )}
          {problems.length > 0 && (
            <WriteButton label="Try again" title="Try the failed posts again" path="/bot/retry">
              <p>What GitHub refused is sent again at once.</p>
            </WriteButton>
          )}
        </span>
      </div>
      {github?.error && <p>GitHub: {github.error}</p>}
      {problems.map((post) => (
        <p key={post.kind + post.commit}>
          The {post.kind} for <Cite change={{ ...post, title: "" }} /> is {words(post.delivery)}:{" "}
          {post.error}
        </p>
      ))}
    </div>
  );
}

function Row({ comment }: { comment: Api["Comment"] }): JSX.Element {
  return (
    <li>
      <div class="bar">
        <Cite change={{ ...comment, title: "" }} />
        <span>
          <CommentFacts comment={comment} />
        </span>
        <a class="push" href={`/incidents/${comment.incident}`}>
          Incident {comment.incident}
        </a>
      </div>
      <details>
        <summary data-row>
          <Headline body={comment.body} />
        </summary>
        <CommentBody body={comment.body} />
      </details>
    </li>
  );
}

export function CommentsPage(): JSX.Element {
  useTitle("Comments");
  const status = useStatus().data;
  const filter = { state: param("state"), delivery: param("delivery") };
  const list = useList<Api["Comment"]>("/comments", { ...filter, limit: 50 });
  return (
    <>
      <div class="bar top spread">
        <h1>Comments</h1>
        <span class="bar">
          <Choice name="state" label="State" values={states} />
          <Choice name="delivery" label="Delivery" values={deliveries} />
        </span>
      </div>
      {status && <Record record={status.record} />}
      {status && <Bot bot={status.bot} />}
      <Loaded live={list}>
        {(comments) => {
          if (comments.length === 0)
            return filter.state || filter.delivery ? (
              <NoMatch />
            ) : (
              <Calm title="No commit has been blamed">A comment is recorded when one is.</Calm>
            );
          return (
            <Steady rows={comments} subject={list.path} keyOf={({ commit }) => commit}>
              {(rows) => (
                <ul class="rows">
                  {rows.map((comment) => (
                    <Row key={comment.commit} comment={comment} />
                  ))}
                </ul>
              )}
            </Steady>
          );
        }}
      </Loaded>
      <More list={list} />
    </>
  );
}
