import { loadedFrom } from "@skillberth/bundle";
import { mayHideSkills, type Skipped } from "@skillberth/discover";
import { unguarded } from "@skillberth/guard";
import { hintOf, messageOf, systemCode } from "@skillberth/schema";
import {
  type Account,
  openAccount,
  type SkillSource,
  type Standing,
  type State,
  type SurveyedFolder,
  survey,
} from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";
import { contains, recover, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { mapAhead } from "../pipeline/ahead.js";
import { withFetch } from "../pipeline/policy-fetch.js";
import type { Options } from "../pipeline/sources.js";
import { moveToQuarantine, type Quarantined } from "../quarantine/quarantine.js";
import { explainAbsences } from "./absence.js";
import {
  type AuditIssue,
  checkBan,
  checkDecision,
  checkDrift,
  checkOmitted,
  checkOriginal,
  checkSignature,
  problem,
} from "./checks.js";
import { checkAcceptances, NOT_VETTED, type Vetted, vettedAs } from "./particulars.js";
import { type AuditedPlugin, examinePlugin } from "./plugins.js";
import { ReleaseCheck } from "./releases.js";

export interface AuditOptions extends Pick<Options, "offline" | "dryRun" | "onProgress"> {
  /** By default the project and the user. */
  scopes?: readonly Scope[];
  /** Also a problem: bytes that are neither gold nor trusted, and a release that was yanked. */
  strict?: boolean;
  /** Moves each copy that has a problem to where no agent looks. */
  quarantine?: boolean;
  /** Also vets the own skills that no agent reads, for an inventory. They fail no audit. */
  vetOwn?: boolean;
}

export interface AuditedSkill extends Vetted {
  name: string;
  /** As its header has them. */
  version: string | null;
  license: string | null;
  path: string;
  scope: Scope["kind"];
  /** Whether the scope's lock records it. */
  managed: boolean;
  state: State;
  /** Of the bytes found, as are `trust` and `verdict`. */
  digest: string | null;
  trust: TrustClass | null;
  source: SkillSource | null;
  /** The skills that the lock has it depend on. */
  requires: string[];
  /** The agents in use that would load it. */
  agents: string[];
  issues: AuditIssue[];
  /** Where this audit moved it. */
  quarantined: Quarantined | null;
}

export interface Audit {
  /** Whether no skill or plugin has a problem, and nothing that could hold one was skipped. */
  passed: boolean;
  skills: AuditedSkill[];
  /** Those that agents have installed, each without its skills, which are among `skills`. */
  plugins: AuditedPlugin[];
  /** Those that concern no one skill: with `strict`, a guard that the policy requires and that is off. */
  issues: AuditIssue[];
  /** Paths that could not be searched. */
  skipped: Skipped[];
  warnings: string[];
}

interface Run {
  vetOwn: boolean;
  strict: boolean;
  releases: ReleaseCheck;
  /** Their issues are filled in at the end. */
  missing: Standing[];
}

/** A problem of these kinds is no reason to take a folder away. */
const LEFT_IN_PLACE: readonly AuditIssue["kind"][] = ["missing", "unreadable"];

/** Vets every skill and plugin that an agent would load, and holds it against the lock and today's policy. */
export async function audit(workspace: Workspace, options: AuditOptions = {}): Promise<Audit> {
  const { scopes = scopesOf(workspace), strict = false, offline, dryRun, onProgress } = options;
  if (!dryRun) await recover(workspace, [...scopes]);
  const account = await openAccount(workspace, withFetch({ workspace, offline, dryRun }));
  const run: Run = {
    strict,
    vetOwn: options.vetOwn ?? false,
    releases: new ReleaseCheck({ offline, dryRun }, strict),
    missing: [],
  };
  const warnings = [...account.policy.warnings, ...account.warnings];

  const found = await survey(account);
  const isAsked = ({ scope }: { scope: string }): boolean =>
    scopes.some(({ kind }) => kind === scope);
  const folders = found.folders.filter(isAsked);
  const skills: AuditedSkill[] = [];
  const plugins: AuditedPlugin[] = [];
  try {
    const examined = mapAhead(folders, async (folder) =>
      examine(await account.accountFor(folder), folder, run),
    );
    for await (const [{ name }, result] of examined) {
      if (result.status === "rejected") throw result.reason;
      skills.push(result.value);
      onProgress?.(name, folders.length);
    }
    for (const plugin of account.plugins(isAsked)) {
      plugins.push(await examinePlugin(account, plugin, strict));
    }
  } finally {
    await Promise.all([account.close(), run.releases.close()]);
  }
  const absences = explainAbsences(account, run.missing);
  for (const { path, issues } of skills) {
    const absence = absences.get(path);
    if (absence) issues.push(absence);
  }
  if (options.quarantine) await quarantineAll(workspace, scopes, skills, dryRun);

  const unread = [...found.skipped, ...account.skipped];
  const skipped = [...new Map(unread.map((one) => [one.path + one.reason, one])).values()];
  const isBlind = skipped.some(mayHideSkills);
  const issues = (strict ? unguarded(workspace, account.policy) : []).map(({ reason, remedy }) =>
    problem("unguarded", reason, remedy),
  );
  const passed = !isBlind && issues.length === 0 && ![...skills, ...plugins].some(firstProblemOf);
  return { passed, skills, plugins, issues, skipped, warnings };
}

async function examine(account: Account, folder: SurveyedFolder, run: Run): Promise<AuditedSkill> {
  const standing = account.standingOf(folder);
  const { name, path, scope, state, found, fault, source, wanted } = standing;
  const header = found && loadedFrom(found, name).header;
  const skill: AuditedSkill = {
    name,
    version: (header ?? wanted)?.version ?? null,
    license: header?.license ?? null,
    path,
    scope: scope.kind,
    managed: wanted !== null,
    state,
    digest: found?.digest ?? null,
    trust: await standing.trust(),
    ...NOT_VETTED,
    source,
    requires: Object.keys(standing.entry?.requires ?? {}),
    agents: folder.agents,
    issues: state === "missing" ? [] : checkBan(standing, folder.isShelved),
    quarantined: null,
  };
  const { issues } = skill;
  const awaitsReview = state === "own" && skill.trust === "untrusted";
  // What lies in a library reaches no agent from there, but policy may have own skills reviewed.
  const weighed = (issue: AuditIssue): AuditIssue =>
    folder.isShelved && !awaitsReview ? { ...issue, severity: "notice" } : issue;

  if (state === "missing") run.missing.push(standing);
  if (fault && issues.length === 0) {
    const issue = problem("unreadable", `It was not checked. ${fault.message}`, hintOf(fault));
    issues.push(weighed(issue));
  }
  const isExempt = folder.isShelved && standing.own && !awaitsReview;
  if (!found || (isExempt && !run.vetOwn)) return skill;

  const { workspace } = account;
  const assessed = await standing.assess();
  const { decision } = assessed;
  Object.assign(skill, await vettedAs(account, standing, assessed));
  if (isExempt) return skill;

  const checked = [
    ...checkDrift(workspace, standing),
    ...(skill.trust === "blacklisted" ? [] : checkDecision(standing, decision, run)),
    ...checkSignature(standing, decision),
    ...checkAcceptances(standing, skill),
    ...(await run.releases.of(standing, workspace)),
    ...(await checkOriginal(standing)),
    ...checkOmitted(standing),
  ];
  issues.push(...checked.map(weighed));
  return skill;
}

function firstProblemOf({ issues }: AuditedSkill): AuditIssue | undefined {
  return issues.find(({ severity }) => severity === "problem");
}

async function quarantineAll(
  workspace: Workspace,
  scopes: readonly Scope[],
  skills: readonly AuditedSkill[],
  dryRun = false,
): Promise<void> {
  const reasonFor = ({ issues }: AuditedSkill): AuditIssue | undefined =>
    issues.find(({ kind, severity }) => severity === "problem" && !LEFT_IN_PLACE.includes(kind));
  const chosen = skills.filter(reasonFor);
  for (const skill of chosen) {
    const { name, digest, path } = skill;
    // A skill inside another goes with it.
    if (chosen.some((other) => other !== skill && contains(other.path, path))) continue;
    const scope = scopes.find(({ kind }) => kind === skill.scope) ?? workspace.user;
    const facts = { name, digest, reason: reasonFor(skill)?.message ?? "" };
    try {
      skill.quarantined = await moveToQuarantine(workspace, scope, path, facts, dryRun);
    } catch (error) {
      if (!systemCode(error)) throw error;
      const message = `It could not be moved to quarantine: ${messageOf(error)}.`;
      skill.issues.push(problem("unreadable", message, "Mend the cause, or remove it by hand."));
    }
  }
}
