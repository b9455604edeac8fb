import type { SkillTree } from "@skillberth/bundle";
import type { Advice } from "@skillberth/schema";
import type { VetReport } from "@skillberth/vet";
import type { Origin, Scope } from "@skillberth/workspace";
import type { Review } from "../policy/formats.js";
import type { Citation } from "../policy/model.js";
import type { Approvals } from "../reviews/approvals.js";
import type { Signature } from "./publisher.js";

export type TrustClass = "gold" | "trusted" | "untrusted" | "blacklisted";

/** What the blacklist looks at. */
export interface Identity {
  name: string;
  /** Other names that it goes by, such as its folder's or an alias. */
  aliases?: readonly string[];
  version: string | null;
  tree: SkillTree;
  /** Null when nobody knows where it came from. */
  origin: Origin | null;
  /** The public key whose signature was verified. */
  signer: string | null;
  /** The plugins that it is a skill of. A ban of one holds on it; a review of one gives it nothing. */
  plugins?: readonly Identity[];
}

/** All the evidence on one skill. */
export interface Subject extends Identity {
  /** Whose own library it was written in. Never set for what came from outside. */
  own: Scope["kind"] | null;
  report: VetReport;
}

/** What a class rests on. Vetting can stop a skill, but it changes no class. */
export type Claimant = Omit<Subject, "report">;

export type Check =
  "blacklist" | "own" | "key" | "source" | "review" | "signature" | "deny" | "vetting";

/** One line of the explanation. `grant` gives a class; `none` would have, but does not apply. */
export interface Step {
  check: Check;
  result: "pass" | "grant" | "none" | "fail";
  message: string;
  cite: Citation | null;
}

export type RefusalCode =
  "blacklisted" | "untrusted" | "rewrite-only" | "signature-required" | "denied" | "finding-blocks";

export interface Decision {
  readonly name: string;
  readonly digest: string;
  /** The scope whose folders it speaks for. */
  readonly scope: Scope["kind"];
  readonly class: TrustClass;
  readonly allowed: boolean;
  /** Null when allowed. */
  readonly code: RefusalCode | null;
  /** What gave the class; null for `untrusted` and `blacklisted`. */
  readonly basis: "own" | "key" | "source" | "review" | null;
  /** The rule that decided, in a sentence. */
  readonly reason: string;
  /** What to do next; empty when allowed. */
  readonly hint: string;
  /** The same as data, where it holds a step. */
  readonly advice?: Advice;
  /** Whether a review, accepting `unaccepted`, would turn the refusal into a permit. */
  readonly approvable: boolean;
  /** The rules of blocking findings that no review accepts. */
  readonly unaccepted: readonly string[];
  /** The review of these bytes that counts, if there is one. */
  readonly review: Review | null;
  /** The one that its publisher put among its files, if there is one. */
  readonly signature: Signature | null;
  /** Every review of these bytes, why any does not count, and how many more it takes. */
  readonly approvals: Approvals;
  readonly steps: readonly Step[];
}

export function step(
  check: Check,
  result: Step["result"],
  message: string,
  cite: Citation | null = null,
): Step {
  return { check, result, message, cite };
}
