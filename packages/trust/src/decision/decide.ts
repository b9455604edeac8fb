import type { SkillTree } from "@skillberth/bundle";
import {
  advise,
  type Hint,
  hinted,
  hintOf,
  refused,
  type SkillberthError,
} from "@skillberth/schema";
import type { Finding } from "@skillberth/vet";
import type { Scope } from "@skillberth/workspace";
import { describeCitation, type Policy } from "../policy/model.js";
import { findBan } from "./bans.js";
import {
  byKey,
  byOwnership,
  byReview,
  bySource,
  type Claim,
  isOwnHere,
  type ReviewClaim,
} from "./grants.js";
import { approveStep, signatureHint, stepOn } from "./hints.js";
import { type Decision, type RefusalCode, type Step, type Subject, step } from "./model.js";
import { isPlugin } from "./plugin.js";
import { checkDenials, fileAndLine, unacceptedFindings } from "./restrictions.js";

interface Refusal {
  code: RefusalCode;
  reason: string;
  hint: Hint;
  approvable?: boolean;
}

/** What `decide` returned, so that no look-alike object can stand in for a decision. */
const issued = new WeakSet<Decision>();

/** Gives a skill its class and says whether it may be installed. It reads no clock. */
export function decide(policy: Policy, skill: Subject, now: Date): Decision {
  const { name, tree, report } = skill;
  if (report.digest !== tree.digest) throw new TypeError(`The report is not that of ${name}`);

  const ban = findBan(policy, skill);
  const [own, key, source, review] = [
    byOwnership(policy, skill, now),
    byKey(policy, skill, now),
    bySource(policy, skill),
    byReview(policy, skill, now),
  ];
  const claims = [own, key, source, review];
  const best = claims.find((one) => one.class === "gold") ?? claims.find((one) => one.class);
  const signature = checkSignature(policy, isOwnHere(policy, skill), key, review);
  const denials = checkDenials(policy, skill);
  const findings = unacceptedFindings(policy, skill, now);
  const unaccepted = [...new Set(findings.map(({ rule }) => rule))].sort();
  const vetting = checkVetting(skill, findings, best?.class === "gold");

  const refusal = ((): Refusal | null => {
    if (ban) return { code: "blacklisted", reason: ban.message, hint: hintOf(ban) };
    const denial = denials.find(({ result }) => result === "fail");
    if (denial) {
      const hint = isPlugin(skill)
        ? "No review overrides this. Change the rule, or do without the plugin."
        : advise`No review overrides this. Change the rule, or write your own without it: ${stepOn("rewrite", policy, skill)}.`;
      return { code: "denied", reason: sentence(`${name} is refused`, denial), hint };
    }
    if (signature.result === "fail") {
      // A review can vouch for what a good signature leaves out.
      const approvable = key.signature?.status === "partial" && !policy.approvalForbidden;
      const hint = approvable
        ? advise`Read what it leaves out with ${stepOn("vet", policy, skill)}, then ${approveStep(policy, skill, unaccepted)}.`
        : signatureHint(policy, key.signature);
      return {
        code: "signature-required",
        reason: sentence(`${name} is refused`, signature),
        hint,
        approvable,
      };
    }
    if (!best) return refuseUntrusted(policy, skill, claims, unaccepted);
    if (vetting.result !== "fail") return null;
    return refuseFindings(policy, skill, vetting, unaccepted, review);
  })();

  const decision: Decision = Object.freeze({
    name,
    digest: tree.digest,
    scope: policy.scope,
    class: ban ? "blacklisted" : (best?.class ?? "untrusted"),
    allowed: refusal === null,
    code: refusal?.code ?? null,
    basis: ban || !best ? null : (best.step.check as Decision["basis"]),
    reason: refusal?.reason ?? sentence(`${name} is ${best?.class}`, (best as Claim).step),
    ...hinted(refusal?.hint ?? ""),
    approvable: refusal?.approvable ?? false,
    unaccepted,
    review: review.review ?? null,
    signature: key.signature ?? null,
    approvals: review.approvals,
    steps: [
      ban
        ? step("blacklist", "fail", ban.matched, ban.cite)
        : step("blacklist", "pass", "no ban in any layer matches"),
      ...claims.map((claim) => claim.step),
      signature,
      ...denials,
      vetting,
    ],
  });
  issued.add(decision);
  return decision;
}

/** Throws unless `decide` itself permitted these very bytes for this scope. */
export function assertPermitted(decision: Decision, tree: SkillTree, scope: Scope): void {
  if (!issued.has(decision) || decision.digest !== tree.digest || decision.scope !== scope.kind) {
    throw new TypeError(`No trust decision was made on these bytes of ${decision.name}`);
  }
  if (!decision.allowed) throw refusalOf(decision);
}

export function refusalOf(decision: Decision): SkillberthError {
  const { code, reason } = decision;
  return refused(code ?? "untrusted", reason, hintOf(decision));
}

function checkSignature(
  { requireSignature: cite }: Policy,
  isOwn: boolean,
  key: Claim,
  review: Claim,
): Step {
  if (!cite) return step("signature", "pass", "none is required");
  if (isOwn) return step("signature", "pass", "an own skill needs none", cite);
  return key.class || (key.signature?.status === "partial" && review.class)
    ? step("signature", "pass", "it is signed by a known key, as required", cite)
    : step("signature", "fail", `a signature is required, and ${key.step.message}`, cite);
}

function checkVetting({ report }: Subject, unaccepted: readonly Finding[], gold: boolean): Step {
  const [first] = unaccepted;
  if (!first) {
    const accepted = report.verdict === "block" ? ", and each blocking finding is accepted" : "";
    return step("vetting", "pass", `the verdict is ${report.verdict}${accepted}`);
  }
  const more = unaccepted.length > 1 ? `, and ${unaccepted.length - 1} more` : "";
  const found = `vetting found ${first.rule} at ${fileAndLine(first)}${more}`;
  return gold
    ? step("vetting", "pass", `${found}, which does not stop a gold skill`)
    : step("vetting", "fail", `${found}, which no review accepts`);
}

function refuseUntrusted(
  policy: Policy,
  skill: Subject,
  claims: readonly Claim[],
  unaccepted: readonly string[],
): Refusal {
  // An unsigned stranger is the ordinary case; only a near miss there is worth a clause.
  const telling = claims.filter(({ step: { check }, signature }) =>
    check === "own" ? skill.own !== null : check !== "key" || skill.signer !== null || signature,
  );
  const facts = telling.map((claim) => withCitation(claim.step)).join("; ");
  const reason = `${skill.name} is untrusted: ${facts}.`;
  const rewrite = stepOn("rewrite", policy, skill);
  const isOwn = isOwnHere(policy, skill);
  const forbidden = isOwn ? policy.reviewsFixed : policy.approvalForbidden;
  const canRewrite = !isOwn && !isPlugin(skill);
  if (forbidden) {
    return {
      code: "rewrite-only",
      reason: `${reason} It cannot be approved here: ${withCitation(forbidden)}.`,
      hint: canRewrite
        ? advise`Write your own from it with ${rewrite}.`
        : "Ask whoever keeps that policy to review it.",
    };
  }
  const approve = approveStep(policy, skill, unaccepted);
  const read = advise`Read it with ${stepOn("vet", policy, skill)}, then ${approve}.`;
  const hint = canRewrite ? advise`${read} Or write your own with ${rewrite}.` : read;
  return { code: "untrusted", reason, hint, approvable: true };
}

function refuseFindings(
  policy: Policy,
  skill: Subject,
  vetting: Step,
  unaccepted: readonly string[],
  { approvals, step: ofReviews }: ReviewClaim,
): Refusal {
  const fixed = policy.reviewsFixed;
  const isNearMiss = approvals.needed > 0 && approvals.reviews.length > 0;
  const why = isNearMiss
    ? { ...ofReviews, message: `${vetting.message}; ${ofReviews.message}` }
    : vetting;
  return {
    code: "finding-blocks",
    reason: sentence(`${skill.name} is trusted, but refused`, why),
    hint: fixed
      ? `It cannot be accepted here: ${withCitation(fixed)}. Ask whoever keeps that policy.`
      : advise`Read the flagged code. If it is harmless, use ${approveStep(policy, skill, unaccepted)}.`,
    approvable: !fixed,
  };
}

function sentence(opening: string, decisive: Step): string {
  return `${opening}: ${withCitation(decisive)}.`;
}

function withCitation({ message, cite }: Pick<Step, "message" | "cite">): string {
  return cite ? `${message} (${describeCitation(cite)})` : message;
}

/**
 * Whether one more review would change anything.
 *
 * @internal
 */
export function gainsFromReview({ allowed, approvable, review }: Decision): boolean {
  if (!allowed) return approvable;
  return !review || review.expires !== undefined || review.dependencyOf !== undefined;
}
