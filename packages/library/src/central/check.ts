// Local against central, for whatever has a central copy: an own skill or a general tool against
// the registry, an installed skill against its source. It only reads.
import { findOwnSkill, listOwnSkills, type OwnSkill } from "@skillberth/discover";
import type { GeneralTool } from "@skillberth/export";
import { checkInstalled, type InstalledStatus } from "@skillberth/install";
import {
  type Comparison,
  compareSkill,
  compareTool,
  type SourceOptions,
} from "@skillberth/registry";
import {
  advise,
  closestMatch,
  expected,
  next,
  type SkillberthError,
  usage,
} from "@skillberth/schema";
import { describeSource, notOwn, ownershipIn, ownershipOf, readLock } from "@skillberth/standing";
import { loadConfig, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import {
  type Catchup,
  catchUpInstalled,
  catchUpOwn,
  catchUpTool,
  stepContext,
} from "./catch-up.js";

export interface VersionRequest {
  /** In place of the configured registry. */
  registry?: string;
  /** Whether git may ask for a password. */
  interactive?: boolean;
  /** Keep what is fetched in the cache. Otherwise nothing at all is written. */
  cache?: boolean;
}

export interface VersionCheck
  extends Pick<Comparison, "status" | "newer" | "yanked" | "deprecated" | "error"> {
  name: string;
  kind: "own" | "installed" | "tool";
  local: string | null;
  central: string | null;
  /** Where central is. */
  source: string | null;
  catchup: Catchup;
}

/** The nearest scope wins; within one, an own skill comes before an installed one. */
export async function checkVersion(
  workspace: Workspace,
  name: string,
  request: VersionRequest & { global?: boolean; installedOnly?: boolean } = {},
): Promise<VersionCheck> {
  const scopes = request.global ? [workspace.user] : scopesOf(workspace);
  for (const scope of scopes) {
    const own = request.installedOnly ? null : findOwnSkill(workspace, name, [scope]);
    if (own && ownershipOf(own.path, workspace)) {
      return checkOwnVersion(workspace, scope, own, request);
    }
    const isLocked = [...readLock(scope)].some(([key, entry]) => [key, entry.name].includes(name));
    if (!isLocked) continue;
    const [skill] = await checkInstalled({
      ...optionsIn(workspace, scope, request),
      names: [name],
    });
    if (skill) return describeInstalled(workspace, scope, skill, request);
  }
  const stranger = request.installedOnly ? null : findOwnSkill(workspace, name, scopes);
  throw stranger ? notOwn(stranger.path) : notFound(name, scopes, request.installedOnly);
}

/** Each wanted own skill whose scope has a registry configured. One that cannot be exported is unknown. */
export async function* checkOwnVersions(
  workspace: Workspace,
  isWanted: (skill: OwnSkill) => boolean,
  request: Omit<VersionRequest, "registry"> = {},
): AsyncGenerator<
  [OwnSkill, Pick<VersionCheck, "status" | "central" | "error"> & Partial<VersionCheck>]
> {
  const ownerOf = ownershipIn(workspace);
  for (const scope of scopesOf(workspace)) {
    if (!loadConfig(workspace, scope).registry) continue;
    for (const skill of listOwnSkills(scope).filter(isWanted)) {
      if (!ownerOf(skill.path)) continue;
      const check = await checkOwnVersion(workspace, scope, skill, request).catch((error) => ({
        status: "unknown" as const,
        central: null,
        error: expected(error),
      }));
      yield [skill, check];
    }
  }
}

/** Compares the skill as it would be exported. */
async function checkOwnVersion(
  workspace: Workspace,
  scope: Scope,
  skill: OwnSkill,
  request: VersionRequest = {},
): Promise<VersionCheck> {
  const found = await compareSkill(skill, optionsIn(workspace, scope, request));
  const catchup = catchUpOwn(skill.name, found, stepContext(workspace, scope, request.registry));
  return describe(skill.name, "own", found, catchup);
}

export async function checkToolVersion(
  workspace: Workspace,
  scope: Scope,
  tool: GeneralTool,
  request: VersionRequest = {},
): Promise<VersionCheck> {
  const found = await compareTool(tool, optionsIn(workspace, scope, request));
  const catchup = catchUpTool(tool.name, found, stepContext(workspace, scope, request.registry));
  return describe(tool.name, "tool", found, catchup);
}

/** What `checkInstalled` found of a skill, in the terms that own skills and tools share. */
export function describeInstalled(
  workspace: Workspace,
  scope: Scope,
  skill: InstalledStatus,
  { registry }: VersionRequest = {},
): VersionCheck {
  const { name, local, central, status, yanked, deprecated, error } = skill;
  const context = stepContext(workspace, scope, registry);
  // A registry that was named and failed is what the user needs to see.
  const source = (error && context.registry) || describeSource(skill.source);
  const catchup = catchUpInstalled(skill, context);
  return {
    name,
    local,
    central,
    status,
    kind: "installed",
    source,
    newer: [],
    yanked,
    deprecated,
    error,
    catchup,
  };
}

function describe(
  name: string,
  kind: VersionCheck["kind"],
  found: Comparison,
  catchup: Catchup,
): VersionCheck {
  const { status, registry: source, newer, yanked, deprecated, error } = found;
  const local = found.local.version;
  const central = found.central?.version ?? null;
  return { name, local, central, status, kind, source, newer, yanked, deprecated, error, catchup };
}

function optionsIn(
  workspace: Workspace,
  scope: Scope,
  { registry, interactive, cache }: VersionRequest,
): SourceOptions & { scope: Scope } {
  const config = loadConfig(workspace, scope);
  return { workspace, scope, config, registry, interactive, dryRun: !cache };
}

function notFound(name: string, scopes: readonly Scope[], installedOnly = false): SkillberthError {
  const own = installedOnly ? [] : scopes.flatMap(listOwnSkills).map((skill) => skill.name);
  const installed = scopes.flatMap((scope) => [...readLock(scope).keys()]);
  const near = closestMatch(name, [...own, ...installed]);
  const asTool = next("version", { subject: name, tool: true });
  return usage(
    "skill-not-found",
    `There is no ${installedOnly ? "" : "own or "}installed skill called "${name}".`,
    near
      ? `Did you mean ${near}?`
      : advise`${next("list")} shows every skill. For a general tool, use ${asTool}.`,
  );
}
