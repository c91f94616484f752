// Values as people read them.

import type { Api } from "./types";

/** A probability is an estimate, so it never reads as 0% or 100%. */
export function percent(probability: number): string {
  if (probability > 0.99) return ">99%";
  return probability < 0.01 ? "<1%" : `${Math.floor(probability * 100)}%`;
}

/** A share that was counted. */
export function rate(share: number): string {
  if (share > 0 && share < 0.001) return "<0.1%";
  return `${Number((share * 100).toFixed(share < 0.1 || share > 0.99 ? 1 : 0))}%`;
}

export const whole = (count: number): string => count.toLocaleString("en");

export const countOf = (count: number, noun: string): string =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 120) return `${minutes} min`;
  return minutes < 2880
    ? `${Math.floor(minutes / 60)} h`
    : `${whole(Math.floor(minutes / 1440))} days`;
}

export function ago(time: number): string {
  const seconds = Date.now() / 1000 - time;
  return seconds < 60 ? "just now" : `${duration(seconds)} ago`;
}

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const date = (time: number): string => dates.format(time * 1000);

export function size(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** A name of the API, such as "not-built", as words. */
export const words = (name: string): string => name.replaceAll("-", " ");

export const baseName = (path: string): string => path.split(/[/\\]/).pop() ?? path;

/** Cuts the middle out of a long path, so that its suite and its file's name stay. */
export function shortenPath(path: string, most = 64): string {
  if (path.length <= most) return path;
  const tail = Math.min(Math.max(baseName(path).length + 1, most / 2), most - 12);
  return `${path.slice(0, most - tail - 1)}…${path.slice(-tail)}`;
}

/** A title without the number that is shown beside it. */
export const bareTitle = (title: string, pr: number | null): string =>
  title.endsWith(` (#${pr})`) ? title.slice(0, title.lastIndexOf(" (#")) : title;

/** The failed test, file or target. A machine's fault is about none of them. */
export function subjectOf(failure: Api["Failure"]): string | null {
  if (failure.kind === "infra") return null;
  return failure.test ?? (failure.file === null ? failure.target : baseName(failure.file));
}

/** Only a regression blames its leading suspect. */
export const blamedBy = (verdict: Api["Verdict"]): Api["Suspect"] | undefined =>
  verdict.cause === "regression" ? verdict.suspects[0] : undefined;
