// What an audit has to say of an installed plugin.
import type { PluginComponent } from "@skillberth/bundle";
import { hintOf } from "@skillberth/schema";
import { type Account, lockedSourceOf, type PluginStanding } from "@skillberth/standing";
import type { AuditedSkill } from "./audit.js";
import { type AuditIssue, checkDecision, checkOmitted, problem } from "./checks.js";

/** It has the fields of a skill, so that a view can list both alike. It is never `managed` or moved. */
export interface AuditedPlugin extends AuditedSkill {
  /** `name@marketplace`, which its skills have as `source.location`. */
  key: string;
  version: string | null;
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
  const { key, agent, disabled } = standing.installed;
  const assessed = found && (await standing.assess());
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
    issues.push(...checkOmitted(folder));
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
    verdict: assessed?.report.verdict ?? null,
    review: assessed?.decision.review ?? null,
    signature: assessed?.decision.signature ?? null,
    source: identity.origin && lockedSourceOf(identity.origin, scope),
    agents: disabled === null ? [agent] : [],
    issues,
  };
}
