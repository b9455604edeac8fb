// What the server sends and the page reads. It imports nothing, so that the page is checked
// without Node's types; the compiler holds the packages' own types to these shapes in `routes/`.

export type ScopeKind = "project" | "user";
export type TrustClass = "gold" | "trusted" | "untrusted" | "blacklisted";
export type State = "own" | "in-step" | "edited" | "stale" | "missing" | "removed" | "unmanaged";

export const CONCERNS = [
  "blacklisted",
  "broken",
  "missing",
  "stale",
  "removed",
  "outdated",
  "edited",
  "untrusted",
  "shadowed",
  "warnings",
  "unused",
] as const;
export type Concern = (typeof CONCERNS)[number];

export interface Problem {
  code: string;
  message: string;
  hint: string;
}

export interface Central {
  status: "current" | "behind" | "ahead" | "edited" | "diverged" | "unpublished" | "unknown";
  version: string | null;
  problem: Problem | null;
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
  /** Of the copies that share its row. */
  otherPlaces: string[];
  loads: number;
  lastLoad: string | null;
  warnings: string[];
  concerns: Concern[];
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

export interface Summary {
  place: string;
  scopes: ScopeKind[];
  types: readonly string[];
  agents: string[];
  readOnly: boolean;
  skills: number;
  concerns: Record<Concern, number>;
  pending: number;
  warnings: string[];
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

export interface Place {
  file: string;
  line: number;
}

export interface Diagnostic extends Place {
  code: string;
  severity: "error" | "warning" | "info";
  message: string;
  remedy: string;
  column: number;
}

export interface Capability extends Partial<Place> {
  everyday?: true;
  kind: string;
  value: string;
}

export interface Finding extends Place {
  rule: string;
  severity: "note" | "review" | "block";
  message: string;
  excerpt: string;
  fingerprint: string;
}

export interface Vetting {
  report: {
    digest: string;
    verdict: "pass" | "review" | "block";
    capabilities: Capability[];
    findings: Finding[];
    coverage: { file: string; state: string; reason: string; unreadCode?: true }[];
  };
  decision: {
    class: TrustClass;
    allowed: boolean;
    approvable: boolean;
    reason: string;
    unaccepted: readonly string[];
    review: { reviewer: string; reason: string; date: string } | null;
    steps: readonly { check: string; result: string; message: string }[];
  };
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

export interface FileChange {
  path: string;
  change: "added" | "removed" | "modified" | "encoding" | "mode";
  binary: boolean;
  executable: boolean | null;
  hunks: Hunk[];
}

export interface Detail extends Row {
  /** As a source can name it. */
  folder: string;
  entry: string;
  body: string;
  bodyLine: number;
  digest: string | null;
  index: "synced" | "stale" | null;
  /** What its state means, and the way on. Null when all is as it should be. */
  notice: Pick<Problem, "message" | "hint"> | null;
  editable: boolean;
  flat: boolean;
  /** Why its files cannot be shown, or why it is not served. */
  problem: Problem | null;
  reason: string | null;
  shadowedBy: { id: string; place: string } | null;
  facts: { author: string | null; license: string | null; tags: string[] };
  files: { path: string; size: number; executable: boolean }[];
  omitted: { path: string; reason: string }[];
  diagnostics: Diagnostic[];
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

/** What is under review: a typed source, the newest of an installed skill, or its locked bytes. */
export interface Subject {
  kind: "source" | "update" | "locked";
  scope: ScopeKind;
  /** A path within the source, or a name in the lock. */
  name: string;
  source?: string;
  /** Whether the user asked for the network to be used. */
  online?: boolean;
}

export interface Pending extends Subject {
  from: string;
  local: string | null;
  central: Central | null;
  /** Why it waits, or null when it does not. */
  waits: "changed" | "missing" | "stale" | "untrusted" | null;
}

export interface Queue {
  skills: Pending[];
  checkedAt: string | null;
}

export interface Offered {
  skills: { name: string; path: string; version: string | null; description: string | null }[];
  warnings: string[];
}

export interface Review extends Vetting {
  name: string;
  version: string | null;
  description: string | null;
  from: string;
  baseline: { kind: "approved" | "installed"; digest: string; version: string | null } | null;
  /** Whether these bytes are in place already. */
  installed: boolean;
  capabilities: { added: Capability[]; removed: Capability[] };
  /** The fingerprints of the findings that the baseline did not have. */
  fresh: string[];
  files: FileChange[];
  backups: { number: number; action: string; date: string; version: string | null }[];
  warnings: string[];
}

export interface Done {
  message: string;
  warnings: string[];
}

export interface Archived {
  name: string;
  scope: ScopeKind;
  place: string;
}
