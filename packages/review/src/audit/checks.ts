import { basename } from "node:path";
import { describeOmission, type SkillTree } from "@skillberth/bundle";
import type { Copy, InstalledSkill, Ownership } from "@skillberth/standing";
import { getTree, type Provenance, provenanceOf } from "@skillberth/standing";
import {
  decide,
  findBan,
  hasExpired,
  type Identity,
  type Policy,
  shellWord,
} from "@skillberth/trust";
import { diffTrees } from "@skillberth/versions";
import type { Workspace } from "@skillberth/workspace";
import type { Judge } from "../pipeline/judge.js";
import { findOmittedCode } from "./omitted.js";

export interface AuditIssue {
  kind:
    | "blacklisted"
    | "drift"
    | "missing"
    | "review-lapsed"
    | "not-permitted"
    | "unreadable"
    | "omitted-code"
    | "quarantined";
  /** A `notice` is shown, and fails no audit. */
  severity: "problem" | "notice";
  message: string;
  hint: string;
}

export interface Inspection extends Provenance {
  workspace: Workspace;
  copy: Copy;
  tree: SkillTree;
}

const MAX_FILES_NAMED = 5;

export function inspect(workspace: Workspace, copy: Copy, tree: SkillTree): Inspection {
  const { managed, claimed, scope, path } = copy;
  const locked = managed && { entry: managed.entry, scope };
  const provenance = provenanceOf(workspace, tree, basename(path, ".md"), locked, claimed);
  return { workspace, copy, tree, ...provenance };
}

export function checkBans({ identities, copy }: Inspection, policy: Policy): AuditIssue[] {
  for (const identity of identities) {
    const ban = findBan(policy, identity);
    if (!ban) continue;
    const hint = copy.shelved
      ? "No agent reads it here, and Skillberth will neither install nor serve it."
      : "`skillberth audit --quarantine` moves it out of the agent's reach.";
    const severity = copy.shelved ? "notice" : "problem";
    return [{ kind: "blacklisted", severity, message: ban.message, hint }];
  }
  return [];
}

export function checkDrift({ workspace, copy, tree, digest }: Inspection): AuditIssue[] {
  if (!copy.managed) return [];
  const { name, entry } = copy.managed;
  const changes = [
    ...(digest === entry.digest ? [] : contentChanges(getTree(workspace, entry.digest), tree)),
    ...modeChanges(copy.managed, tree),
    // Install writes only real files, so a link or a device came later.
    ...tree.omitted
      .filter(({ reason }) => /link|special/.test(reason))
      .map(({ path, reason }) => `${path} is ${describeOmission(reason)}`),
  ];
  if (changes.length === 0) return [];
  const more = changes.length - MAX_FILES_NAMED;
  const listed = changes.slice(0, MAX_FILES_NAMED).join(", ");
  const flag = copy.scope.kind === "user" ? " -g" : "";
  return [
    {
      kind: "drift",
      severity: "problem",
      message: `${name} differs from the lock: ${listed}${more > 0 ? `, and ${more} more` : ""}.`,
      hint: `\`skillberth diff${flag} ${shellWord(name)}\` shows the edits; \`skillberth install${flag} --overwrite\` backs them up and restores the locked bytes.`,
    },
  ];
}

/** Whether today's policy would still let it in. */
export async function checkStanding(
  { workspace, copy, tree, digest, identities, admitted }: Inspection,
  judge: Judge,
  own: Ownership,
): Promise<AuditIssue[]> {
  const { policy } = judge;
  const now = workspace.now();
  const expired = policy.reviews.some(
    ({ review }) => review.digest === digest && hasExpired(review, now),
  );
  const denies = Object.values(policy.deny).some((denials) => denials.length > 0);
  const locked = digest === copy.managed?.entry.digest;
  if (copy.shelved || !(expired || denies || locked)) return [];

  // Line endings that git changed on checkout do not void a review.
  const judged = { ...tree, digest };
  const report = { ...(await judge.vet(tree)), digest };
  const decisions = identities.map((identity) => {
    // Nothing is granted by an audit, so a lock's word on its commit may stand.
    const origin = identity.origin && { reachable: true, ...identity.origin };
    return decide(policy, { ...identity, tree: judged, origin, own, report }, now);
  });
  const refusal = decisions.some(({ allowed }) => allowed) ? undefined : decisions.at(-1);
  if (!refusal || (!locked && !expired && refusal.code !== "denied")) return [];

  const withdrawn = expired || (locked && admitted);
  const lapsed = withdrawn && refusal.approvable;
  const failing = withdrawn || refusal.code === "denied";
  // Its source may have moved on, so the commands in the hint are for the bytes that are here.
  const here = { ...(identities.at(-1) as Identity), tree: judged, origin: null, own, report };
  const local = decide(policy, here, now);
  const advice = refusal.approvable && local.approvable ? local.hint : refusal.hint;
  const hint = advice.replaceAll("<source>", () => shellWord(copy.path));
  const kind = lapsed ? "review-lapsed" : "not-permitted";
  return [{ kind, severity: failing ? "problem" : "notice", message: refusal.reason, hint }];
}

export function checkOmitted({ copy, tree }: Inspection): AuditIssue[] {
  if (copy.shelved) return [];
  const notice = (message: string): AuditIssue => ({
    kind: "omitted-code",
    severity: "notice",
    message,
    hint: "No digest, review or ban covers it. Delete it unless you know where it came from.",
  });
  const links = copy.managed ? [] : tree.omitted.filter(({ reason }) => reason === "outside-link");
  return [
    ...findOmittedCode(copy.path, tree).map(({ path, example }) =>
      notice(
        example === null
          ? `${path} lies outside the digest, and is too large to search for executable content.`
          : `${path} lies outside the digest, and holds executable content: ${example}.`,
      ),
    ),
    ...links.map(({ path }) => notice(`${path} links to a folder elsewhere, which was not read.`)),
  ];
}

function contentChanges(baseline: SkillTree | null, tree: SkillTree): string[] {
  if (!baseline) return ["its content changed"];
  const changes = diffTrees(baseline, tree).filter(({ change }) => change !== "mode");
  return changes.map(
    ({ path, change }) => `${path} ${change === "encoding" ? "re-encoded" : change}`,
  );
}

/** Only a bit that was gained: many file systems and archivers lose them, or set them all. */
function modeChanges({ entry }: InstalledSkill, { files }: SkillTree): string[] {
  if (files.every(({ executable }) => executable)) return [];
  return files
    .filter(({ path, executable }) => executable && !entry.executable?.includes(path))
    .map(({ path }) => `${path} made executable`);
}
