// The addresses of things. A page and its data have the same path, the data's below /api/v1.

export type Query = Record<string, string | number | null | undefined>;

/** Empty values are left out. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== null && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length === 0 ? path : `${path}?${pairs.join("&")}`;
}

export const builderPath = (name: string): string => `/builders/${encodeURIComponent(name)}`;
export const areaPath = (name: string): string => `/areas/${encodeURIComponent(name)}`;
export const commitPath = (sha: string): string => `/commits/${encodeURIComponent(sha)}`;

export const buildPath = (builder: string, number: number | string): string =>
  `/builds/${encodeURIComponent(builder)}/${encodeURIComponent(number)}`;

/** The log viewer. Without a line, it opens at the first failure that `query` picks. */
export const logPath = (
  builder: string,
  number: number,
  query: Query,
  line?: number | null,
): string => withQuery(`${buildPath(builder, number)}/log`, query) + (line ? `#L${line}` : "");
