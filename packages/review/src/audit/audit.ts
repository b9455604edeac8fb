import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Skipped } from "@skillberth/discover";
import { messageOf, SkillberthError, systemCode } from "@skillberth/schema";
import {
  type Copy,
  emptyTree,
  findCopies,
  folderOf,
  ownershipIn,
  readCopy,
} from "@skillberth/standing";
import { findBan } from "@skillberth/trust";
import {
  contains,
  loadConfig,
  recover,
  type Scope,
  scopesOf,
  type Workspace,
} from "@skillberth/workspace";
import { Judge } from "../pipeline/judge.js";
import type { Options } from "../pipeline/sources.js";
import { listQuarantine, moveToQuarantine, type Quarantined } from "../quarantine/quarantine.js";
import {
  type AuditIssue,
  checkBans,
  checkDrift,
  checkOmitted,
  checkStanding,
  inspect,
} from "./checks.js";

export interface AuditOptions extends Pick<Options, "offline" | "dryRun" | "onProgress"> {
  /** By default the project and the user. */
  scopes?: readonly Scope[];
  /** Moves each copy that has a problem to where no harness looks. */
  quarantine?: boolean;
}

export interface AuditedSkill {
  name: string;
  path: string;
  scope: Scope["kind"];
  /** Whether the scope's lock records it. */
  managed: boolean;
  digest: string | null;
  issues: AuditIssue[];
  /** Where this audit moved it. */
  quarantined: Quarantined | null;
}

export interface Audit {
  /** Whether no skill has a problem, and nothing that could hold one was skipped. */
  passed: boolean;
  skills: AuditedSkill[];
  /** Paths that could not be searched. */
  skipped: Skipped[];
  warnings: string[];
}

const MEND = "Mend the cause, or remove the skill by hand.";

/** Checks every skill in every harness folder against the lock and today's policy. */
export async function audit(workspace: Workspace, options: AuditOptions = {}): Promise<Audit> {
  const { scopes = scopesOf(workspace), dryRun, onProgress } = options;
  if (!dryRun) await recover(workspace, [...scopes]);
  const { copies, skipped } = findCopies(workspace, scopes);
  let away: Quarantined[] | undefined;
  const ownershipOf = ownershipIn(workspace);
  const skills: AuditedSkill[] = [];
  const warnings = new Set<string>();

  for (const scope of scopes) {
    const config = loadConfig(workspace, scope);
    const judge = await Judge.open({ ...options, workspace, scope }, config);
    for (const warning of judge.policy.warnings) warnings.add(warning);

    const examine = async (copy: Copy): Promise<Pick<AuditedSkill, "digest" | "issues">> => {
      try {
        if (!existsSync(copy.path)) {
          away ??= listQuarantine(workspace);
          return { digest: null, issues: [absence(copy, away)] };
        }
        const tree = readCopy(copy.path, config.limits);
        const seen = inspect(workspace, copy, tree);
        const bans = checkBans(seen, judge.policy);
        // An installed own skill is as gold as the folder that it came from still is.
        const { claimed, path } = copy;
        const own = ownershipOf(claimed?.kind === "folder" ? folderOf(claimed) : path);
        const standing = bans.length > 0 ? [] : await checkStanding(seen, judge, own);
        const issues = [...bans, ...checkDrift(seen), ...standing, ...checkOmitted(seen)];
        return { digest: tree.digest, issues };
      } catch (error) {
        if (!(error instanceof SkillberthError || systemCode(error))) throw error;
        return { digest: null, issues: [unreadable(copy, error, judge)] };
      }
    };

    try {
      const found: AuditedSkill[] = [];
      for (const copy of copies.filter((one) => one.scope === scope)) {
        const { path, managed } = copy;
        const name = basename(path, ".md");
        const facts = { name, path, scope: scope.kind, managed: managed !== null };
        found.push({ ...facts, ...(await examine(copy)), quarantined: null });
        onProgress?.(name, copies.length);
      }
      if (options.quarantine) await quarantineAll(workspace, scope, found, dryRun);
      skills.push(...found);
    } finally {
      await judge.close();
    }
  }
  // A link to nothing, or to what was searched by another way, hides no skill.
  const blind = skipped.some(({ reason }) => !/^a (second )?link\b/.test(reason));
  return { passed: !blind && !skills.some(hasProblem), skills, skipped, warnings: [...warnings] };
}

function hasProblem({ issues }: AuditedSkill): boolean {
  return issues.some(({ severity }) => severity === "problem");
}

async function quarantineAll(
  workspace: Workspace,
  scope: Scope,
  skills: readonly AuditedSkill[],
  dryRun = false,
): Promise<void> {
  const reasonFor = ({ issues }: AuditedSkill): AuditIssue | undefined =>
    issues.find(({ kind, severity }) => severity === "problem" && !/missing|unreadable/.test(kind));
  const chosen = skills.filter(reasonFor);
  for (const skill of chosen) {
    const { name, digest, path } = skill;
    // A skill inside another goes with it.
    if (chosen.some((other) => other !== skill && contains(other.path, path))) continue;
    const facts = { name, digest, reason: reasonFor(skill)?.message ?? "" };
    try {
      skill.quarantined = await moveToQuarantine(workspace, scope, path, facts, dryRun);
    } catch (error) {
      if (!systemCode(error)) throw error;
      const message = `It could not be moved to quarantine: ${messageOf(error)}.`;
      skill.issues.push({ kind: "unreadable", severity: "problem", message, hint: MEND });
    }
  }
}

function absence({ path, scope }: Copy, away: readonly Quarantined[]): AuditIssue {
  const flag = scope.kind === "user" ? " -g" : "";
  const drop = `\`skillberth remove${flag}\` takes it out of the lock.`;
  const item = away.find(({ from }) => from === path);
  return item
    ? {
        kind: "quarantined",
        severity: "notice",
        message: `It is in the lock, and in quarantine since ${item.date.slice(0, 10)}.`,
        hint: `\`skillberth audit --restore ${item.id}\` puts it back; ${drop}`,
      }
    : {
        kind: "missing",
        severity: "problem",
        message: "It is in the lock, but not on disk.",
        hint: `\`skillberth install${flag}\` restores it; ${drop}`,
      };
}

/** Its name can still be checked, so that making a skill unreadable does not hide it from a ban. */
function unreadable(
  { path, shelved, managed, claimed }: Copy,
  error: unknown,
  { policy }: Judge,
): AuditIssue {
  const tree = emptyTree(managed?.entry.digest ?? "");
  const name = basename(path, ".md");
  const ban = findBan(policy, { name, version: null, tree, origin: claimed, signer: null });
  const severity = shelved ? "notice" : "problem";
  if (ban) return { kind: "blacklisted", severity, message: ban.message, hint: ban.hint };
  const hint = error instanceof SkillberthError ? error.hint : MEND;
  return { kind: "unreadable", severity, message: `It was not checked. ${messageOf(error)}`, hint };
}
