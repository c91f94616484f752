// Tells the pages when to read the API again. One stream of server-sent events serves them all.

const listeners = new Set<() => void>();
const leastPauseMs = 1500;
let source: EventSource | undefined;
let timer: number | undefined;
let lastRefresh = 0;

export function refreshNow(): void {
  clearTimeout(timer);
  timer = undefined;
  lastRefresh = Date.now();
  for (const listener of listeners) listener();
}

/** A burst of events makes one refresh. */
function refreshSoon(): void {
  timer ??= setTimeout(refreshNow, Math.max(100, lastRefresh + leastPauseMs - Date.now()));
}

/** A browser allows a host six connections, so a hidden tab gives up its own. */
function connect(): void {
  source?.close();
  if (document.hidden) return;
  source = new EventSource("/api/v1/events");
  for (const name of ["build", "incident", "status", "error"])
    source.addEventListener(name, refreshSoon);
}

export function followEvents(): void {
  connect();
  document.addEventListener("visibilitychange", connect);
  // Deliveries and probes make no event, and a refused stream does not reconnect by itself.
  setInterval(() => {
    if (document.hidden) return;
    if (source?.readyState === EventSource.CLOSED) connect();
    refreshSoon();
  }, 15_000);
}

/** Returns the function that ends the subscription. */
export function onRefresh(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
