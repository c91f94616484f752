// The URL is the state: it holds the page, its filters and its line, so links and Back work.

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { type Query, withQuery } from "./paths";

interface Entry {
  /** How many of this site's pages lie behind. */
  depth?: number;
  /** The link by which the page was left. */
  left?: string | null;
}

const listeners = new Set<() => void>();
const entry = (): Entry => history.state ?? {};

function announce(): void {
  for (const listener of listeners) listener();
}

export function navigate(url: string): void {
  const left = document.activeElement?.getAttribute("href");
  history.replaceState({ ...entry(), left }, "");
  history.pushState({ depth: (entry().depth ?? 0) + 1 }, "", url);
  scrollTo(0, 0);
  announce();
}

/** Changes the URL without adding to the history. */
export function replace(url: string): void {
  history.replaceState(history.state, "", url);
  announce();
}

export function goBack(): void {
  if (entry().depth) history.back();
  else if (location.pathname !== "/") navigate("/");
}

export const param = (name: string): string => new URLSearchParams(location.search).get(name) ?? "";

export function setParams(query: Query): void {
  const all = { ...Object.fromEntries(new URLSearchParams(location.search)), ...query };
  replace(withQuery(location.pathname, all) + location.hash);
}

/** Puts the keyboard where a new page begins, or after Back, where it had been. */
export function placeFocus(main: HTMLElement): void {
  const { left } = entry();
  const link = [...main.querySelectorAll("a")].find((a) => left && a.getAttribute("href") === left);
  (link ?? main).focus({ preventScroll: true });
}

/** Draws the component again whenever the URL changes. */
export function useUrl(): void {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const listener = (): void => setCount((count) => count + 1);
    listeners.add(listener);
    return () => listeners.delete(listener);
  }, []);
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · culprit` : "culprit";
  }, [title]);
}

/** Makes plain clicks on this site's links change the page without loading it. */
export function followLinks(): void {
  addEventListener("popstate", announce);
  addEventListener("click", (event) => {
    const href = (event.target as Element).closest("a")?.getAttribute("href");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!href || !/^\/(?!\/|api\/)/.test(href) || !plain || event.defaultPrevented) return;
    event.preventDefault();
    navigate(href);
  });
}
