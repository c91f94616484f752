// Values as people read them.

import type { Failure } from "./types";

/** A probability is an estimate, so it never reads as 0% or 100%. */
export function percent(probability: number): string {
  if (probability > 0.99) return ">99%";
  return probability < 0.01 ? "<1%" : `${Math.floor(probability * 100)}%`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() / 1000 - time) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min ago`;
  return minutes < 2880
    ? `${Math.floor(minutes / 60)} h ago`
    : `${Math.floor(minutes / 1440)} days ago`;
}

/** The failed test, file or target. A machine's fault is about none of them. */
export function subjectOf(failure: Failure): string | null {
  if (failure.kind === "infra") return null;
  return failure.test ?? failure.file?.split(/[/\\]/).pop() ?? failure.target;
}
