// What a model is told. A refused skill must not speak through its refusal, so nothing from its
// files is quoted, and its folder is named only if the name is one plain word.
import { basename, relative } from "node:path";
import { advise, type Hint, next, wordHint } from "@skillberth/schema";
import { approvalOf, type Standing } from "@skillberth/standing";
import type { Decision, Doubt } from "@skillberth/trust";
import type { Target } from "./target.js";

const PLAIN_PATH = /^[\w.@/\\-]{0,100}$/;
const LONGEST_REASON = 200;

const REFUSED = "Skillberth refused";
const TO_THE_MODEL = "do not work around this, but tell the user, who can";

const CAUSES: Record<NonNullable<Decision["code"]>, string> = {
  blacklisted: "it is banned",
  untrusted: "nobody has reviewed its present bytes",
  "rewrite-only": "it is untrusted and the policy allows no approval",
  "signature-required": "the policy requires a signature that it lacks",
  denied: "it does something that the policy denies",
  "finding-blocks": "vetting blocks it and no review accepts that",
};

const DOUBTS: Record<Doubt, string> = {
  expired: "has expired",
  unsigned: "is not signed",
  altered: "was altered",
  stranger: "is not an approver's",
  "banned-key": "is signed with a banned key",
  overruled: "does not count under the policy",
};

export function sentenceOnRefusal(target: Target, standing: Standing, decision: Decision): string {
  return sentence(target, causeOf(standing, decision), settlement(target, standing, decision));
}

export function sentenceOnFault(target: Target, code: string): string {
  const cause = `it, the policy or the lock cannot be read (${code})`;
  return sentence(target, cause, advise`see the cause with ${explanation(target)}`);
}

export function sentenceOnHeldText(): string {
  const cause = "this session still holds the text that was refused before the folder changed";
  return sentence(null, cause, "restart the agent with a new session");
}

/** The same sentence for the user, of a skill that went ahead. */
export function asWarning(refusal: string): string {
  return refusal.replace(REFUSED, "Skillberth would refuse").replace(TO_THE_MODEL, "you can");
}

function sentence(target: Target | null, cause: string, step: Hint): string {
  const skill = target && isPlain(target) ? `the skill ${basename(target.path)}` : "this skill";
  return `${REFUSED} ${skill} because ${cause}; ${TO_THE_MODEL} ${wordHint(step)}.`;
}

function causeOf({ ban, state }: Standing, { code, approvals }: Decision): string {
  const given = ban?.entry.reason?.replace(/[\s\p{C}]+/gu, " ").slice(0, LONGEST_REASON);
  if (given) return `${CAUSES.blacklisted} (${JSON.stringify(given)})`;
  const cause = (code === "untrusted" && shortfallOf(approvals)) || CAUSES[code ?? "untrusted"];
  return state === "edited" && !ban ? `it was edited after it was installed and ${cause}` : cause;
}

/** In fixed words, since anyone who can commit can write a review's. */
function shortfallOf({ required, needed, reviews }: Decision["approvals"]): string {
  const doubts = new Set(reviews.flatMap(({ doubt }) => (doubt ? DOUBTS[doubt.code] : [])));
  const ignored =
    doubts.size > 0 ? [`a review of its present bytes ${[...doubts].join(", or ")}`] : [];
  const count = `${needed}${needed === required ? "" : " more"} signed approval${needed > 1 ? "s" : ""}`;
  return [...ignored, ...(required === null ? [] : [`it needs ${count}`])].join(" and ");
}

function settlement(target: Target, standing: Standing, decision: Decision): Hint {
  const { scope } = standing;
  if (decision.code === "blacklisted")
    return advise`take it away with ${next("quarantine", { scope })}`;
  if (decision.approvable && isPlain(target)) return approval(standing, decision);
  return advise`see what to do with ${explanation(target)}`;
}

function approval(standing: Standing, decision: Decision): Hint {
  const review = advise`review it and then use ${approvalOf(standing, decision)}`;
  if (!standing.awaitsConfirmation) return review;
  const confirm = next("install-locked", { scope: standing.scope, frozen: true });
  return advise`confirm its source with ${confirm}, or ${review}`;
}

function explanation(target: Target): Hint {
  return [isPlain(target) ? next("guard-check", { subject: target.path }) : next("guard-status")];
}

function isPlain({ root, path }: Target): boolean {
  return PLAIN_PATH.test(relative(root.path, path)) && PLAIN_PATH.test(basename(path));
}
