import type { Hunk, Place, Problem, Remark, ScopeKind, Step, TrustClass } from "./common.js";
import type { Subject } from "./review.js";

export type State = "own" | "in-step" | "edited" | "stale" | "missing" | "removed" | "unmanaged";

export const CONCERNS = [
  "blacklisted",
  "broken",
  "yanked",
  "missing",
  "incomplete",
  "stale",
  "removed",
  "outdated",
  "deprecated",
  "edited",
  "untrusted",
  "shadowed",
  "warnings",
  "unused",
] as const;
export type Concern = (typeof CONCERNS)[number];

export interface Central {
  status: "current" | "behind" | "ahead" | "edited" | "diverged" | "unpublished" | "unknown";
  version: string | null;
  problem: string | null;
  /** Why the release that is here was withdrawn. */
  yanked: string | null;
  deprecated: { message: string; successor?: string } | null;
}

export interface Row {
  /** Its place in URLs: its name where that is safe and means no other skill. */
  id: string;
  name: string;
  description: string | null;
  type: string;
  version: string | null;
  scope: ScopeKind;
  distribution: "own" | "installed" | "plugin" | "bundled" | "unmanaged";
  place: string;
  /** Another row has its name, so that only the place tells them apart. */
  hasNamesake: boolean;
  /** Of the copies that share its row. */
  otherPlaces: string[];
  loads: number;
  lastLoad: string | null;
  warnings: string[];
  concerns: Concern[];
  /** The skills that it needs, and that are not there. */
  lacks: string[];
  /** Null while a lock cannot be read. */
  state: State | null;
  /** Null when there are no bytes, or they or the policy cannot be read. */
  trust: TrustClass | null;
  /** It was installed from an own skill, which has changed since. */
  behind: boolean;
  /** Null until the agents' folders have been judged. */
  agents: string[] | null;
  /** Null until its source or registry has been asked. */
  central: Central | null;
}

export interface Listing {
  rows: Row[];
  total: number;
}

/** The first rows of a library that has yet to be read. */
export interface Glimpse {
  rows: Pick<Row, "name" | "description" | "type" | "version">[];
  total: number;
}

export interface Summary {
  place: string;
  scopes: ScopeKind[];
  types: readonly string[];
  agents: string[];
  readOnly: boolean;
  /** Lists have yet to follow the last change. */
  isBehind: boolean;
  skills: number;
  concerns: Record<Concern, number>;
  pending: number;
  warnings: Remark[];
}

export interface DayOfUse {
  day: string;
  loads: number;
}

export interface Overview {
  attention: Record<Concern, Listing>;
  trust: Record<TrustClass, number>;
  mostUsed: Row[];
  usage: DayOfUse[];
  since: string | null;
  skipped: { path: string; reason: string }[];
}

export interface GraphNode {
  key: string;
  name: string;
  type: string;
  /** Null for a tool, and for a skill that is named but absent. */
  id: string | null;
  missing: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: { from: string; to: string; via: string }[];
}

export interface Branch extends GraphNode {
  note: string | null;
  children: Branch[];
}

export interface Diagnostic extends Place {
  code: string;
  severity: "error" | "warning" | "info";
  message: string;
  remedy: string;
  steps: Step[];
  column: number;
}

export interface Notice {
  tone: "info" | "warn" | "bad";
  message: string;
  detail: string;
  steps: Step[];
}

export interface FileChange {
  path: string;
  change: "added" | "removed" | "modified" | "encoding" | "mode";
  binary: boolean;
  executable: boolean | null;
  hunks: Hunk[];
}

export interface Detail extends Row {
  entry: string;
  body: string;
  bodyLine: number;
  digest: string | null;
  index: "synced" | "stale" | null;
  /** What is not as it should be, each with its ways on. */
  notices: Notice[];
  /** What else can be done with it. */
  steps: Step[];
  /** What of it is worth a reviewer's time. */
  review: { label: string; subject: Subject } | null;
  /** Where agents have copies that were installed from this own skill. */
  installedAt: string[];
  editable: boolean;
  flat: boolean;
  /** Why its files cannot be shown, or why it is not served. */
  problem: Problem | null;
  facts: { author: string | null; license: string | null; tags: string[] };
  files: { path: string; size: number; executable: boolean }[];
  omitted: { path: string; reason: string }[];
  diagnostics: Diagnostic[];
  /** What an edit can be validated by. */
  profiles: readonly string[];
  sightings: { agent: string; status: string; reason: string | null }[];
  needs: GraphNode[];
  neededBy: GraphNode[];
  source: string | null;
  /** Its name in the lock, if that wants it. */
  lockedAs: string | null;
  /** Against what was placed. Null without any, or when those bytes are not on this machine. */
  edits: FileChange[] | null;
}

export interface History {
  usage: DayOfUse[];
  ledger: {
    time: string;
    event: string;
    version?: string | null;
    formerly?: string;
    trigger?: string;
    note?: string;
    outcome?: string;
    evidence?: { path: string }[];
    scored_by: string;
  }[];
  warnings: string[];
}

export interface FileContent {
  path: string;
  hash: string;
  size: number;
  /** Null for a file that is not text, or too large to show. */
  text: string | null;
}

export type Saved =
  | { status: "saved"; hash: string }
  /** Nothing was written. `hash` and `text` are the file's as it is now; null if it is gone. */
  | { status: "conflict"; hash: string | null; text: string | null; hunks: Hunk[]; merge: Merge };

export interface Merge {
  text: string;
  clean: boolean;
}

export interface Archive {
  archived: { name: string; scope: ScopeKind; place: string; wasDeleted: boolean }[];
  quarantined: {
    id: string;
    name: string;
    from: string;
    reason: string;
    date: string;
    steps: Step[];
  }[];
}
