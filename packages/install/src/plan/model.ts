import type { Omission, SkillTree } from "@skillberth/bundle";
import type { Comparison, FiledRequest } from "@skillberth/review";
import type { Diagnostic, Hinted, SkillberthError } from "@skillberth/schema";
import type { LockEntry } from "@skillberth/standing";
import type { Decision, Review } from "@skillberth/trust";
import type { Conflict, FileChange } from "@skillberth/versions";
import type { CapabilityDiff, Finding, VetReport } from "@skillberth/vet";
import type { Scope } from "@skillberth/workspace";
import type { LeftBehind } from "./left-behind.js";

export type Action =
  | "install"
  | "restore"
  | "update"
  | "rollback"
  | "import"
  | "enable"
  | "disable"
  | "remove"
  | "pin"
  | "unpin";

/** What new bytes change, against those that the lock records. */
export interface UpdateDiff {
  files: FileChange[];
  capabilities: CapabilityDiff;
  /** Those that the locked bytes did not have. */
  findings: Finding[];
  /**
   * Present when the new bytes need a review and this diff is not the one to make it from: the
   * comparison with approved bytes, or null where there are none and all has to be read.
   */
  forReview?: Comparison | null;
}

/** What a plan does to one skill. */
export interface Change {
  /** The skill's folder name. */
  name: string;
  action: Action;
  before: LockEntry | null;
  after: LockEntry | null;
  /** What the folders that change were filled from. After a pull that is not `before`. */
  placed: LockEntry | null;
  /** Where agents find the skill afterwards. */
  paths: string[];
  written: string[];
  removed: string[];
  /** Edited or unmanaged folders that go to the backup. */
  displaced: string[];
  /** Files whose local changes are carried over. */
  merged: string[];
  /** Null when no bytes are put in place. */
  content: ChangeContent | null;
  diff: UpdateDiff | null;
  /** The skill whose dependency brought this one in. */
  requiredBy: string | null;
  /** For an install out of a plugin: what of that is not installed. */
  leftBehind?: LeftBehind[];
  warnings: string[];
}

export interface ChangeContent {
  decision: Decision;
  /** Whether applying the plan records the review that the decision rests on. */
  approves: boolean;
  report: VetReport;
  files: { path: string; size: number }[];
  omitted: readonly Omission[];
  diagnostics: Diagnostic[];
}

/** A skill that needs no change, or is left alone on purpose. */
export interface Unchanged extends Partial<Hinted> {
  name: string;
  reason:
    | "current"
    | "edited"
    | "pinned"
    | "disabled"
    | "ahead"
    | "out-of-range"
    | "no-source"
    | "waiting"
    | "deleted"
    | "declined"
    | "not-chosen";
  message: string;
}

/** A skill that the plan leaves exactly as it is, though a change was asked for. */
export interface Failure {
  name: string;
  error: SkillberthError;
  decision?: Decision;
  report?: VetReport;
  diff?: UpdateDiff | null;
  /** For an update: the lock's entry, and what it would have become. */
  before?: LockEntry;
  after?: LockEntry;
  /** For each file that could not be merged, the local file against a draft with markers. */
  conflicts?: (Conflict & { change: FileChange | null })[];
}

/** Plain data to show. Only the very object that a `plan…` function returned can be applied. */
export interface Plan {
  readonly scope: Scope;
  readonly changes: readonly Change[];
  readonly unchanged: readonly Unchanged[];
  readonly failures: readonly Failure[];
  readonly warnings: readonly string[];
  /** The files that ask for a review of what an install was refused. */
  readonly requests?: readonly FiledRequest[];
  /** The lock's file holds git's conflict markers, and is written anew without them. */
  readonly settlesLock?: boolean;
  /** Reviews that are recorded though their skills stay out, since more approvers must sign. */
  readonly cosigned?: readonly { review: Review; report: VetReport }[];
}

/** What goes to a spot. */
export type Filling =
  | { kind: "tree"; digest: string; load(): SkillTree }
  | { kind: "link"; target: string }
  | { kind: "saved"; digest: string; path: string };

/** What the receipt says of a folder: its entry, null if that is not known, undefined if it is not ours. */
export type ReceiptLine = LockEntry | null | undefined;

export interface SpotChange {
  path: string;
  /** The mark of what the plan saw there. */
  found: string;
  /** What that was filled from. */
  placed: ReceiptLine;
  /** What lies there exists nowhere else. */
  precious: boolean;
  /** Omitted paths, such as node_modules, to move from the old folder into the new. */
  carry: string[];
  /** The old folder, where that lies in a backup. */
  carryFrom?: string;
  /** Null to leave the spot empty. */
  filling: Filling | null;
}

/** The part of a change that only `applyPlan` sees. */
export interface PlannedWrite {
  name: string;
  action: Action;
  before: LockEntry | null;
  after: LockEntry | null;
  /** The entry that a rollback goes back to. */
  former: LockEntry | null;
  spots: SpotChange[];
  /** The bytes that `after` records, once checked against the decision that permitted them. */
  load: (() => SkillTree) | null;
  /** The folder of a backup that this step uses up. */
  consumes: string | null;
  /** The skill's disabled copies stop waiting to come back, and become ordinary backups. */
  unparks: boolean;
}
