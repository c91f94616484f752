// A comment of the bot, much as GitHub shows it. It reads only the Markdown that the bot writes.

import type { ComponentChildren, JSX } from "preact";
import { words } from "../format";
import type { Api } from "../types";
import { Outside } from "./links";
import { Badge, type Look } from "./marks";
import { Ago, splitCode } from "./text";

function Inline({ text }: { text: string }): JSX.Element {
  let bold = false;
  const nodes = splitCode(text).flatMap((piece, i): ComponentChildren[] => {
    if (i % 2) return [<code key={i}>{piece.trim()}</code>];
    return piece.split(/(\*\*|\[[^\]]*\]\(\S+?\))/).map((part) => {
      const [, label, url] = part.match(/^\[(.*)\]\(<?(\S+?)>?\)$/) ?? [];
      if (url) return <Outside url={url}>{label}</Outside>;
      if (part === "**") bold = !bold;
      const plain = part === "**" ? "" : part.replace(/\\([!-/:-@[-`{-~])/g, "$1");
      return bold && plain ? <strong>{plain}</strong> : plain;
    });
  });
  return <>{nodes}</>;
}

const diffTones: Record<string, string> = { "+": "green", "-": "red", "!": "amber" };

/** Takes blocks off `lines`, up to the end of the fold that they are in. */
function takeBlocks(lines: string[]): JSX.Element[] {
  const blocks: JSX.Element[] = [];
  const takeWhile = (wanted: (line: string) => boolean): string[] => {
    const end = lines.findIndex((line) => !wanted(line));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  for (
    let line = lines.shift();
    line !== undefined && line !== "</details>";
    line = lines.shift()
  ) {
    const [, fence, language] = line.match(/^(`{3,})(\w*)$/) ?? [];
    const [, summary] = line.match(/^<details><summary>(.*)<\/summary>$/) ?? [];
    if (fence) {
      const code = takeWhile((next) => next !== fence).map((text, i) => (
        <span
          key={i}
          class={`toned ${(language === "diff" && diffTones[text.charAt(0)]) || "plain"}`}
        >{`${text}\n`}</span>
      ));
      lines.shift();
      blocks.push(<pre>{code}</pre>);
    } else if (summary) {
      blocks.push(
        <details>
          <summary>{summary}</summary>
          {takeBlocks(lines)}
        </details>,
      );
    } else if (line.startsWith("- ")) {
      const items = [line, ...takeWhile((next) => next.startsWith("- "))];
      blocks.push(
        <ul>
          {items.map((item, i) => (
            <li key={i}>
              <Inline text={item.slice(2)} />
            </li>
          ))}
        </ul>,
      );
    } else if (line !== "" && !line.startsWith("<!--")) {
      blocks.push(
        <p>
          <Inline text={line} />
        </p>,
      );
    }
  }
  return blocks;
}

export function CommentBody({ body }: { body: string }): JSX.Element {
  return <div class="comment">{takeBlocks(body.split("\n"))}</div>;
}

/** The comment's claim, and what became of it. */
export function Headline({ body }: { body: string }): JSX.Element {
  const [, first = "", , second = ""] = body.split("\n");
  const text = second.startsWith("Commit ")
    ? `${second} ${first}`
    : first.replace(/^\*\*(.*)\*\*$/, "$1");
  return <Inline text={text} />;
}

const looks: Record<Api["CommentState"], Look> = {
  blaming: ["✕", "red", "blaming"],
  resolved: ["✓", "green", "resolved"],
  retracted: ["↩", "amber", "retracted"],
};

export function CommentFacts({ comment }: { comment: Api["Comment"] }): JSX.Element {
  const { delivery, url, error } = comment;
  return (
    <>
      <Badge look={looks[comment.state]} />{" "}
      <span class="muted">
        {url ? <Outside url={url}>{words(delivery)}</Outside> : `${words(delivery)}, not posted`} ·{" "}
        <Ago time={comment.created_at} />
      </span>
      {error && <span class="toned red"> {error}</span>}
    </>
  );
}
