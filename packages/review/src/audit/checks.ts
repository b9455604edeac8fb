// What an audit has to say of one folder's standing. It works none of that out.
import { describeOmission, type SkillTree } from "@skillberth/bundle";
import { advise, type Hint, type Hinted, hinted, hintOf, next } from "@skillberth/schema";
import { getTree, modeChanges, type Standing, strangersIn } from "@skillberth/standing";
import {
  type Decision,
  describeDoubt,
  describeShortfall,
  hasLapsedReview,
} from "@skillberth/trust";
import { diffTrees } from "@skillberth/versions";
import type { Workspace } from "@skillberth/workspace";
import { findOmittedCode } from "./omitted.js";

export interface AuditIssue extends Hinted {
  kind:
    | "blacklisted"
    | "blocked"
    | "drift"
    | "missing"
    | "review-lapsed"
    | "not-permitted"
    | "yanked"
    | "deprecated"
    | "unreadable"
    | "omitted-code"
    | "quarantined"
    | "unguarded"
    | "signature"
    | "acceptance-unused"
    | "behind";
  /** A `notice` is shown, and fails no audit. */
  severity: "problem" | "notice";
  message: string;
}

/** The part of a standing that a plugin has too. */
type Placed = Pick<Standing, "path" | "found" | "entry" | "within" | "isIntact" | "isWitnessed">;

const MAX_FILES_NAMED = 5;

export function problem(kind: AuditIssue["kind"], message: string, hint: Hint): AuditIssue {
  return { kind, severity: "problem", message, ...hinted(hint) };
}

export function notice(kind: AuditIssue["kind"], message: string, hint: Hint): AuditIssue {
  return { kind, severity: "notice", message, ...hinted(hint) };
}

export function checkBan({ ban, scope }: Standing, isShelved: boolean): AuditIssue[] {
  if (!ban) return [];
  if (isShelved) {
    const hint = "No agent reads it here, and Skillberth will neither install nor serve it.";
    return [notice("blacklisted", ban.message, hint)];
  }
  const hint = advise`Move it out of the agent's reach with ${next("quarantine", { scope })}.`;
  return [problem("blacklisted", ban.message, hint)];
}

export function checkDrift(workspace: Workspace, standing: Standing): AuditIssue[] {
  const { name, state, scope, wanted, placed, isIntact, within } = standing;
  if (within) return [];
  const restore = next("install-locked", { scope });
  const overwrite = next("install-locked", { scope, overwrite: true });

  if (state === "stale") {
    const versions = [placed, wanted].map((it) => it?.version ?? it?.digest.slice(0, 19));
    const which =
      versions[0] === versions[1] ? "" : `: ${versions[0]} is here, and it wants ${versions[1]}`;
    const message = `${name} is not what the lock has moved on to${which}.`;
    return [problem("drift", message, advise`Follow the lock with ${restore}.`)];
  }
  if (state === "removed") {
    const message = `The lock no longer wants ${name} here${isIntact ? "" : ", and it has local edits"}.`;
    const hint = advise`Take it away, with a backup, with ${isIntact ? restore : overwrite}.`;
    return [problem("drift", message, hint)];
  }
  if (state === "unmanaged" && wanted) {
    const message = `The lock wants ${name} here, and this is something else.`;
    return [problem("drift", message, advise`Move it elsewhere, or replace it with ${overwrite}.`)];
  }
  if (state !== "edited") return [];

  const changes = changesIn(workspace, standing);
  const more = changes.length - MAX_FILES_NAMED;
  const listed = changes.slice(0, MAX_FILES_NAMED).join(", ");
  const message = `${name} differs from the lock: ${listed}${more > 0 ? `, and ${more} more` : ""}.`;
  const hint = changes.every((change) => change.endsWith(LOST_BIT))
    ? advise`Mend it with ${restore}.`
    : advise`See the edits with ${next("diff", { subject: name, scope })}, or back them up and restore the locked bytes with ${overwrite}.`;
  return [problem("drift", message, hint)];
}

/** Whether today's policy would let these bytes in. */
export function checkDecision(
  standing: Placed,
  decision: Decision,
  { strict }: { strict: boolean },
): AuditIssue[] {
  // The skill around it answers for every file in it.
  if (decision.allowed || standing.within) return [];
  const { reason, code, approvals, unaccepted } = decision;
  const hint = hintOf(decision);

  const wasLetIn = hasLapsedReview(approvals) || (standing.isIntact && standing.isWitnessed);
  if (wasLetIn && code !== "finding-blocks") {
    return [problem(decision.approvable ? "review-lapsed" : "not-permitted", reason, hint)];
  }
  if (code === "denied") return [problem("not-permitted", reason, hint)];
  if (unaccepted.length > 0) {
    const why = [...approvals.reviews.map(describeDoubt), describeShortfall(approvals)];
    const facts = [unaccepted.join(", "), ...new Set(why.filter(Boolean))].join("; ");
    const message = `Vetting blocks ${decision.name}, and no review accepts that: ${facts}.`;
    return [problem("blocked", message, hint)];
  }
  if (strict) return [problem("not-permitted", reason, hint)];
  return standing.isIntact ? [notice("not-permitted", reason, hint)] : [];
}

/** A review may have let these bytes in, and they are still not what their publisher signed. */
export function checkSignature(
  { path, scope }: Standing,
  { name, signature }: Decision,
): AuditIssue[] {
  if (!signature || ["verified", "unknown-signer"].includes(signature.status)) return [];
  const hint = advise`Read it with ${next("vet", { subject: path, scope })}, or get a newly signed copy.`;
  const { message, mismatches } = signature;
  const said =
    mismatches.length > 0
      ? `it no longer matches its signature: ${mismatches.join(", ")}`
      : message;
  return [notice("signature", `Of ${name}: ${said}.`, hint)];
}

export async function checkOriginal(standing: Standing): Promise<AuditIssue[]> {
  const { name, scope, wanted } = standing;
  if (!wanted || !(await standing.original())?.hasChanged) return [];
  const hint = advise`Catch up with ${next("update", { subject: name, scope })}.`;
  return [notice("behind", `${name} has fallen behind the own skill that it is a copy of.`, hint)];
}

export function checkOmitted({ path: folder, found, entry, within }: Placed): AuditIssue[] {
  if (!found || within) return [];
  const hint = "No digest, review or ban covers it. Delete it unless you know where it came from.";
  const code = findOmittedCode(folder, found).map(({ path, example }) =>
    example === null
      ? `${path} lies outside the digest, and could not all be searched for executable content.`
      : `${path} lies outside the digest, and holds executable content: ${example}.`,
  );
  // In an installed folder a link is drift already.
  const links = (entry ? [] : found.omitted)
    .filter(({ reason }) => reason === "outside-link")
    .map(({ path }) => `${path} links to a folder elsewhere, which was not read.`);
  return [...code, ...links].map((message) => notice("omitted-code", message, hint));
}

const LOST_BIT = "no longer executable";

function changesIn(workspace: Workspace, { found, placed, entry, isIntact }: Standing): string[] {
  if (!found || !entry) return ["it cannot be read"];
  const { gained, lost } = modeChanges(found, entry);
  return [
    ...(isIntact ? [] : contentChanges(placed && getTree(workspace, placed.digest), found)),
    ...gained.map((path) => `${path} made executable`),
    ...lost.map((path) => `${path} ${LOST_BIT}`),
    ...strangersIn(found).map(({ path, reason }) => `${path} is ${describeOmission(reason)}`),
  ];
}

function contentChanges(baseline: SkillTree | null, tree: SkillTree): string[] {
  if (!baseline) return ["its content changed"];
  const changes = diffTrees(baseline, tree).filter(({ change }) => change !== "mode");
  return changes.map(
    ({ path, change }) => `${path} ${change === "encoding" ? "re-encoded" : change}`,
  );
}
