import { describeMove, type InstalledStatus } from "@skillberth/install";
import type { Comparison } from "@skillberth/registry";
import { type NextStep, next } from "@skillberth/schema";
import type { VersionStatus } from "@skillberth/versions";
import { type Scope, type Workspace, withoutSecrets } from "@skillberth/workspace";

/** Where local and central stand, and what brings them together. */
export interface Catchup {
  /** With a step, it ends by leading up to that. */
  says: string;
  step?: NextStep;
}

/** What a step has to repeat of the request that led to it. */
interface StepContext {
  scope?: Scope;
  registry?: string;
}

export function stepContext(workspace: Workspace, scope: Scope, registry?: string): StepContext {
  // A URL is not repeated as it was typed, which may have been with a password.
  const isUrl = registry?.includes("://") && URL.canParse(registry);
  return {
    // Outside a project there is one scope, which goes without saying.
    scope: workspace.project ? scope : undefined,
    registry: registry && isUrl ? withoutSecrets(registry) : registry,
  };
}

const SETTLED = {
  current: { says: "Both have the same content." },
  unknown: { says: "Central could not be asked." },
};

const TAKEN = "Local is newest, but its version is taken. To give it a new one:";

export function catchUpOwn(name: string, found: Comparison, context: StepContext): Catchup {
  const publish = next("publish", { subject: name, ...context });
  const install = next("install", { subject: found.release ?? name, ...context });
  const byStatus: Record<VersionStatus, Catchup> = {
    ...SETTLED,
    behind: { says: "Central is newest. To get it:", step: install },
    ahead: { says: "Local is newest. To publish it:", step: publish },
    edited: { says: TAKEN, step: next("bump", { subject: name, scope: context.scope }) },
    diverged: { says: "Both have changed. To get central's, and merge by hand:", step: install },
    unpublished: { says: "The registry offers no version of it. To publish it:", step: publish },
  };
  return byStatus[found.status];
}

export function catchUpTool(name: string, found: Comparison, context: StepContext): Catchup {
  const publish = next("publish", context);
  const install = next("install", { subject: found.release ?? name, ...context });
  const holder = `the tools/ of ${found.release}`;
  const byStatus: Record<VersionStatus, Catchup> = {
    ...SETTLED,
    behind: { says: `Central is newest, in ${holder}. To get it:`, step: install },
    ahead: { says: "Local is newest. Bump the skills that use it, then:", step: publish },
    edited: { says: TAKEN, step: next("bump-tool", { subject: name, scope: context.scope }) },
    diverged: { says: `Both have changed. Central's is in ${holder}. To get it:`, step: install },
    unpublished: {
      says: "No published skill holds it. List it in dependencies.tools, then:",
      step: publish,
    },
  };
  return byStatus[found.status];
}

export function catchUpInstalled(skill: InstalledStatus, context: StepContext): Catchup {
  const target = { subject: skill.name, scope: context.scope };
  const update = next("update", {
    ...target,
    registry: context.registry,
    latest: skill.outOfRange && skill.set === undefined,
  });
  const take = (fact: string): Catchup =>
    skill.pinned
      ? { says: `${fact} It is pinned, so before an update:`, step: next("unpin", target) }
      : { says: `${fact} To get it:`, step: update };
  const downgrade = next("update", { ...target, allowDowngrade: true });
  const byStatus: Record<VersionStatus, Catchup> = {
    ...SETTLED,
    behind: take("Central is newest."),
    ahead: skill.yanked
      ? { says: "Local is newest, but was yanked. To leave it:", step: downgrade }
      : { says: "Local is newest: its source offers only a lower version." },
    edited: {
      says: "Local is newest: it was edited after it was installed. To see how:",
      step: next("diff", target),
    },
    diverged: take("Both have changed; an update merges central's change into yours."),
    unpublished:
      skill.deleted && !skill.pinned
        ? {
            says: "Its source has deleted it. Pin it to keep it, or:",
            step: next("remove", target),
          }
        : { says: "Its source does not offer it." },
  };
  const catchup = byStatus[skill.status];
  const move = skill.movedTag && describeMove(skill.movedTag);
  return move ? { ...catchup, says: `${move} ${catchup.says}` } : catchup;
}
