// The parts of the API's replies that the dashboard reads. docs/api.md describes them all.

export type Cause = "regression" | "unknown" | "infra" | "flaky" | "unrelated";
export type IncidentState = "open" | "reverted" | "fixed" | "disabled" | "quiet";

export interface Commit {
  commit: string;
  pr: number | null;
  title: string;
}

export interface Suspect {
  commit: string;
  pr: number | null;
  title: string;
  author: string;
  probability: number;
  areas: string[];
  evidence: string[];
  diff: { path: string; line: number; added: boolean; text: string } | null;
}

export interface Verdict {
  cause: Cause;
  confidence: number;
  reason: string;
  advice: string | null;
  good: string | null;
  bad: string | null;
  range_size: number;
  suspects: Suspect[];
  links: { pr: number; area: string; relation: string; title: string; via: string }[];
  exposed: boolean;
  conflict: Commit | null;
  remedy: {
    reproduce: string | null;
    update: string | null;
    revert: string | null;
    reverts: Commit[];
  };
}

export interface Failure {
  kind: string;
  test: string | null;
  target: string | null;
  file: string | null;
  key_line: string | null;
  summary: string;
  excerpt: string | null;
  checks: {
    line: number | null;
    directive: string;
    expected: string | null;
    actual: string | null;
  }[];
}

export interface Incident {
  id: number;
  state: IncidentState;
  verdict: Verdict;
  failure: Failure;
  finding_count: number;
  builders: string[];
  first_seen: number;
  last_seen: number;
  revert: Commit | null;
  fix: Commit | null;
  passing_builders: string[];
  configuration: string | null;
  muted_until: number | null;
}

export interface Build {
  builder: string;
  number: number;
  worker: string | null;
  revision: string | null;
  finished_at: number;
  url: string | null;
  steps: { name: string; result: string; log_bytes: number }[];
}

export interface IncidentDetail extends Incident {
  failures: Failure[];
  builds: Build[];
  timeline: { time: number; kind: string; text: string }[];
  comment: { state: string; body: string; pr: number | null; url: string | null } | null;
}

export interface Page<T> {
  items: T[];
  next: string | null;
}

export interface Status {
  sample: boolean;
  builds: number;
  pending: number;
  waiting: number;
  error: string | null;
  repo_url: string | null;
  buildbot: { url: string; backfilling: boolean; error: string | null } | null;
}
