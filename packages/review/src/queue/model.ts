import type { Omission, PluginComponent, SkillTree } from "@skillberth/bundle";
import type { Hinted, SkillberthError } from "@skillberth/schema";
import type { SkillSource } from "@skillberth/standing";
import type {
  Approvals,
  Decision,
  ReviewRequest,
  Signature,
  Subject,
  TrustClass,
  WeighedReport,
} from "@skillberth/trust";
import type { Scope } from "@skillberth/workspace";
import type { Comparison } from "../compare.js";
import type { Site } from "./site.js";

export type Why =
  /** Nobody has approved these bytes. */
  | "unreviewed"
  /** They were changed after they were installed. */
  | "edited"
  /** They are trusted, but for a blocking finding that no review accepts. */
  | "blocked"
  /** An update would bring them. */
  | "changed"
  /** An install of them was refused. */
  | "requested"
  /** Some approvers have signed, and the policy asks for more. */
  | "second-signature"
  /** They have a review, which does not count. */
  | "lapsed"
  /** The review that they rest on is about to expire. */
  | "lapsing"
  /** They were approved only along with a skill that needs them. */
  | "dependency";

/** One set of bytes that wants a decision, however many copies there are. */
export interface Waiting {
  /** A plugin's is `plugin:<name>`. */
  name: string;
  version: string | null;
  description: string | null;
  digest: string;
  why: Why;
  /** Whose policy they wait for. A decision is recorded in each. */
  scopes: Scope["kind"][];
  trust: TrustClass;
  /** What the policy says of them now. */
  reason: string;
  /** False when no review could let them in, so that they can only be blocked or left. */
  approvable: boolean;
  /** The rules whose blocking findings an approval has to accept. */
  accept: readonly string[];
  approvals: Approvals;
  /** Their publisher's. */
  signature: Signature | null;
  /** The folders that hold them. None, if they are not installed. */
  places: string[];
  /** A claim, as in the lock. */
  source: SkillSource | null;
  /** With who has accepted which finding, in this version or another. */
  report: WeighedReport;
  /** What a plugin brings besides skills. Null for a skill. */
  components: readonly PluginComponent[] | null;
  /** What lies in the skill and outside its digest, and so outside any review. */
  omitted: readonly Omission[];
  /** With the nearest approved bytes. Null when there are none, so that all has to be read. */
  comparison: Comparison | null;
}

/** Bytes that a plan is about to refuse, and that a review would let in. */
export interface Refused extends Waiting {
  tree: SkillTree;
  /** The skill that needs them, where nobody named them. */
  dependencyOf?: string;
}

/** `declined` keeps them out without asking anyone else for a review. */
export type Answer = Pick<ReviewRequest, "reason" | "accept" | "expires"> | "declined";

/** Bytes that need no decision: they are permitted, or banned. */
export interface Decided extends Hinted {
  name: string;
  digest: string;
  trust: TrustClass;
  allowed: boolean;
  reason: string;
  places: string[];
}

/** What could not be looked at. */
export interface Unread {
  name: string;
  /** These two are set where it is known which bytes wait. */
  digest: string | null;
  why: Why | null;
  error: SkillberthError;
}

/** Somewhere to look. It is kept without the bytes, so that memory does not grow with the queue. */
export interface Lead {
  name: string;
  /** The bytes that it points at, if that is known without reading them. */
  points?: { digest: string; why: Why | null };
  /** Reads what is there now. Null when that is nothing for the queue. */
  read(): Promise<Reading | null>;
}

export interface Reading {
  site: Site;
  subject: Subject;
  decision: Decision;
  /** Why the bytes wait if they do, unless their reviews tell more. */
  occasion: Why;
  source: SkillSource | null;
  /** The folder that holds them. */
  place?: string;
  /** What may be copied of them, where some files are linked in and could be the user's own. */
  shareable?: SkillTree;
  components?: readonly PluginComponent[];
}
