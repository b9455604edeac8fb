import type { FileCoverage, TeamRule } from "@skillberth/vet";
import type { Scope } from "@skillberth/workspace";
import type { ReviewSet } from "../stored/reviews.js";
import type { BlacklistEntry, Review, Revocation, StoredSources } from "./formats.js";

/** `enclosing` is a project in whose folder this one lies. */
export type LayerKind = "built-in" | "organisation" | "user" | "enclosing" | "project";

/** Where a rule is written, so that every verdict can be traced to it. */
export interface Citation {
  layer: LayerKind;
  /** A path or URL. */
  file: string;
  /** The key within that file, such as `entries[2]`. */
  at: string;
}

/** A normalised source, or one folder of it. */
export interface SourcePattern {
  id: string;
  /** The id of the git repository that a plain web address may turn out to be. */
  gitId?: string;
  subpath: string;
}

export interface Ban {
  entry: BlacklistEntry;
  source: SourcePattern | null;
  cite: Citation;
}

export interface SourceRule extends SourcePattern {
  cite: Citation;
}

export interface KeyRule {
  key: string;
  class: "gold" | "trusted";
  name: string | null;
  /** As it is stored, for bundles that stop short of their root. */
  certificate?: string;
  cite: Citation;
}

export interface Approver {
  name: string;
  /** As the policy spells it. */
  key: string;
  fingerprint: string;
  cite: Citation;
}

/** So many different people among these must sign. */
export interface Quorum {
  approvers: Approver[];
  required: number;
  cite: Citation;
}

export interface ReviewRule {
  review: Review;
  /** From `importReviews` or the organisation, where `approve` does not write. */
  imported: boolean;
  cite: Citation;
  isMisfiled?: boolean;
}

/** With `cannotAdmit`, a review still accepts findings but makes no skill from outside trusted. */
export type WeighedReview = Overrulable<ReviewRule & { cannotAdmit: Objection | null }>;

export interface RevocationRule {
  revocation: Revocation;
  /** From `importReviews`, so that it withdraws only the reviews that came with it. */
  imported: boolean;
  cite: Citation;
}

/** One owner's files, read and normalised. */
export interface Layer {
  kind: LayerKind;
  /** Its sources.json, which need not exist. */
  file: string;
  /** The files of the layers that it extends, directly or not. */
  above: string[];
  /** Likewise, those of the projects that enclose it. */
  within: string[];
  /** What it was read from on this machine, present or not, but for the records of reviews. */
  paths: string[];
  settings: StoredSources;
  sources: SourceRule[];
  keys: KeyRule[];
  approvers: Approver[];
  waitingTime?: WaitingTime;
  /** Its own records, then those that it imports. */
  sets: { set: ReviewSet; imported: boolean }[];
  /** Looking at this reads every record. */
  readonly reviews: ReviewRule[];
  bans: Ban[];
}

/** A rule that would give trust. `overruled` says why it does not, if it does not. */
export type Overrulable<Rule> = Rule & { overruled: Objection | null };

/** Why a review does not count. `overruled` is for a setting, such as `fixed` or `rewrite-only`. */
export type Doubt = "expired" | "unsigned" | "altered" | "stranger" | "banned-key" | "overruled";

export interface Objection {
  code?: Doubt;
  message: string;
  cite: Citation;
}

export interface Denial<Value = string> {
  value: Value;
  cite: Citation;
}

export interface WaitingTime {
  days: number;
  /** The ids of the sources that it spares. One layer cannot lift another's. */
  except: string[];
  cite: Citation;
}

/** All layers as they bear on one scope. */
export interface Policy {
  scope: Scope["kind"];
  layers: readonly Layer[];
  bans: Ban[];
  sources: Overrulable<SourceRule>[];
  keys: Overrulable<KeyRule>[];
  approvers?: Overrulable<Approver>[];
  /** Each has to be met. With none, any one review will do. */
  quorums?: Quorum[];
  /** The rule, if any, that an own skill is gold only once it is approved. */
  reviewOwnSkills?: Citation | null;
  /** Looking at this reads and checks every record. `approvalsOf` reads those of one digest. */
  reviews: WeighedReview[];
  /** They explain what is missing from `reviews`, to which they have been applied already. */
  readonly revocations?: RevocationRule[];
  /** Why a review recorded in this scope would not admit an untrusted skill. */
  approvalForbidden: Objection | null;
  /** Why such a review would not even accept a finding. */
  reviewsFixed: Objection | null;
  requireSignature: Citation | null;
  /** The longest that applies to a source holds. */
  waitingTimes?: WaitingTime[];
  /** The agents that must have the guard. */
  requireGuard?: Denial[];
  /** The kinds of trust that a layer keeps to itself and to those that it extends. */
  fixed?: Denial[];
  deny: { capabilities: Denial[]; hosts: Denial[]; coverage: Denial<FileCoverage["state"]>[] };
  teamRules: TeamRule[];
  /** The rule, if any, that stops such skills from being served. */
  load: { denyUnmanaged: Citation | null; denyDrifted: Citation | null };
  /** Cached copies that stood in for unreachable ones, and what is doubtful in a file. */
  warnings: string[];
}

export function waitingTimeFor({ waitingTimes = [] }: Policy, id: string): WaitingTime | null {
  const applying = waitingTimes.filter(({ except }) => !except.includes(id));
  return applying.sort((left, right) => right.days - left.days)[0] ?? null;
}

/** Of the rules that list a signer, the one that gives its class. None, if all are overruled. */
export function strongestKey(listed: Policy["keys"]): KeyRule | undefined {
  const valid = listed.filter(({ overruled }) => !overruled);
  return valid.find((rule) => rule.class === "gold") ?? valid[0];
}

export function cite({ kind, file }: Layer, at: string): Citation {
  return { layer: kind, file, at };
}

export function describeCitation({ layer, file, at }: Citation): string {
  return layer === "built-in" ? "the built-in policy" : `${at} in ${file}`;
}
