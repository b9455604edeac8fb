import type { Hunk, Place, Problem, Remark, ScopeKind, Step, TrustClass } from "./common.js";
import type { FileChange, Notice } from "./library.js";

export type Verdict = "pass" | "review" | "block";

export interface Capability extends Partial<Place> {
  kind: string;
  value: string;
  everyday?: true;
}

export interface Finding extends Place {
  rule: string;
  severity: "note" | "review" | "block";
  message: string;
  excerpt: string;
  fingerprint: string;
  accepted?: { by: string; reason: string }[];
}

export interface Component {
  kind: string;
  name: string;
  file: string;
}

export interface Approvals {
  /** Such as "1 more approval is needed, from Platform". Empty where no approver is awaited. */
  shortfall: string;
  reviews: {
    by: string;
    reason: string;
    date: string;
    expires: string | null;
    /** The fingerprint of the key that signed it. */
    key: string | null;
    /** Why it does not count. */
    doubt: string | null;
  }[];
}

export interface Vetting {
  report: {
    digest: string;
    verdict: Verdict;
    capabilities: Capability[];
    capabilitiesIncomplete?: true;
    findings: Finding[];
    coverage: { file: string; state: string; reason: string; unreadCode?: true }[];
  };
  decision: {
    class: TrustClass;
    allowed: boolean;
    approvable: boolean;
    reason: string;
    approvals: Approvals;
    /** Its publisher's. */
    signature: { status: string; message: string } | null;
    steps: readonly { check: string; result: string; message: string }[];
  };
}

export const SUBJECT_KINDS = [
  "source",
  "update",
  "locked",
  "backup",
  "added",
  "folder",
  "plugin",
  "waiting",
] as const;

/** What else tells which bytes are meant. Each is the packages' option of that name; `backup` is a number. */
export const SUBJECT_TERMS = [
  "source",
  "registry",
  "from",
  "latest",
  "selfContained",
  "backup",
] as const;

/** What is under review. */
export interface Subject extends Partial<Record<(typeof SUBJECT_TERMS)[number], string>> {
  kind: (typeof SUBJECT_KINDS)[number];
  scope: ScopeKind;
  /**
   * For a `source`, a name or path within it. For an `update`, a `backup` or the `locked` bytes, a
   * name in the lock. For a skill that a followed source has `added`, its name. For a `folder` or
   * `plugin`, its path. For bytes that are only `waiting`, their digest.
   */
  name: string;
  /** Whether the user asked for the network to be used. */
  online?: boolean;
}

export type Why =
  | "unreviewed"
  | "edited"
  | "blocked"
  | "changed"
  | "requested"
  | "second-signature"
  | "lapsed"
  | "lapsing"
  | "dependency";

export interface Listed {
  name: string;
  version: string | null;
  /** Its source, or where it lies. */
  from: string;
  subject: Subject;
}

export interface Waiting extends Listed {
  digest: string;
  shortfall: string;
}

/** Skills that wait for one reason with the same findings, so that one decision can settle them. */
export interface Group {
  why: Why;
  verdict: Verdict;
  approvable: boolean;
  /** The rules that found something. */
  rules: string[];
  /** The kinds of capability that any of them has. */
  abilities: string[];
  /** Whether some file of one of them was not read in full. */
  hasGaps: boolean;
  /** The first one's findings that an approval would accept. The others have the same code. */
  toAccept: Finding[];
  skills: Waiting[];
}

export interface Queue {
  groups: Group[];
  /** Bytes that wait for no decision, and are not in place. */
  ready: (Listed & {
    why: "missing" | "stale" | "behind" | "beyond" | "disabled";
    steps?: Step[];
  })[];
  /** What followed sources have gained. */
  added: (Listed & { note: string | null; steps: Step[] })[];
  unread: (Remark & { name: string })[];
  warnings: Remark[];
  /** What was decided has left it, and anything new is still being looked for. */
  isBehind: boolean;
  checkedAt: string | null;
}

export interface Offer {
  name: string;
  path: string;
  version: string | null;
  description: string | null;
  /** Absent until it has been read and vetted. */
  standing?: {
    trust: TrustClass;
    isApproved: boolean;
    verdict: Verdict;
    installed: "these" | "edited" | "other" | null;
  };
  problem?: Problem;
}

export interface Offered {
  skills: Offer[];
  warnings: Remark[];
}

/** A line of a review's index. */
export interface IndexedFile {
  path: string;
  /** Against the baseline. Null without one. */
  change: FileChange["change"] | "same" | null;
  executable: boolean;
  /** Names its content, so that a mark on it lasts for as long as that does. */
  hash: string;
  added: number;
  removed: number;
}

export interface ShownFile {
  /** Null where `note` says why there is no text. */
  lines: string[] | null;
  note: string | null;
  /** By number, the lines that look like secrets, with those hidden. */
  masked: Record<number, string>;
  hunks: Hunk[];
}

export interface Review extends Vetting {
  /** Under which the server holds these very bytes. */
  key: string;
  name: string;
  version: string | null;
  description: string | null;
  from: string;
  baseline: { kind: "approved" | "installed"; digest: string; version: string | null } | null;
  /** What agents' folders hold: these bytes, these with edits, or neither. */
  placement: "in-place" | "edited" | "absent";
  /** What puts them in place. Null where there is nothing to do. */
  verb: "Install" | "Update" | "Restore" | "Roll back" | null;
  /** Those in use first. `usual` are the ones that an install would choose by itself. */
  agents: { id: string; detected: boolean; usual: boolean }[];
  capabilities: { added: Capability[]; removed: Capability[] };
  components: readonly Component[];
  /** The fingerprints of the findings that the baseline did not have. */
  fresh: string[];
  toAccept: Finding[];
  /** Whose review an approval would be. Null while that takes a key. */
  reviewer: { name: string; key: string | null } | null;
  mayApprove: boolean;
  files: IndexedFile[];
  /** Its name in the lock, if that has it in any version. */
  lockedAs: string | null;
  backups: { number: number; action: string; date: string; version: string | null }[];
  notices: Notice[];
  steps: Step[];
  warnings: Remark[];
}
