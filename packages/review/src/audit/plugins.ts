// What an audit has to say of an installed plugin.
import type { PluginComponent } from "@skillberth/bundle";
import { hintOf } from "@skillberth/schema";
import { type Account, lockedSourceOf, type PluginStanding } from "@skillberth/standing";
import type { AuditedSkill } from "./audit.js";
import { type AuditIssue, checkDecision, checkOmitted, problem } from "./checks.js";
import { checkAcceptances, NOT_VETTED, vettedAs } from "./particulars.js";

/** It has the fields of a skill, so that a view can list both alike. It is never `managed` or moved. */
export interface AuditedPlugin extends AuditedSkill {
  /** `name@marketplace`, which its skills have as `source.location`. */
  key: string;
  /** Why its agent leaves it out here, or null. */
  disabled: string | null;
  components: PluginComponent[];
}

const UNLOCKED = { entry: null, within: null, isIntact: false, isWitnessed: false };

export async function examinePlugin(
  account: Account,
  standing: PluginStanding,
  strict: boolean,
): Promise<AuditedPlugin> {
  const { name, version, path, scope, found, fault, ban, components, identity } = standing;
  const { key, agent, disabled, commit } = standing.installed;
  const assessed = found && (await standing.assess());
  const place = { path, scope, within: null };
  const vetted = assessed ? await vettedAs(account, place, assessed) : NOT_VETTED;
  const source = identity.origin && lockedSourceOf(identity.origin, scope);
  const issues: AuditIssue[] = [];
  if (ban) {
    issues.push(problem("blacklisted", ban.message, standing.removal));
  } else if (fault) {
    issues.push(problem("unreadable", `It was not checked. ${fault.message}`, hintOf(fault)));
  }
  if (assessed) {
    const folder = { path, found, ...UNLOCKED };
    const terms = { policy: await account.policyOf(scope), now: account.workspace.now(), strict };
    if (!ban) issues.push(...checkDecision(folder, assessed.decision, terms));
    issues.push(...checkAcceptances(place, vetted), ...checkOmitted(folder));
  }
  return {
    name,
    key,
    version,
    path,
    scope: scope.kind,
    disabled,
    components,
    managed: false,
    state: "unmanaged",
    quarantined: null,
    digest: found?.digest ?? null,
    trust: await standing.trust(),
    license: standing.license,
    ...vetted,
    source: source?.kind === "git" ? { ...source, resolved: commit } : source,
    requires: [],
    agents: disabled === null ? [agent] : [],
    issues,
  };
}
