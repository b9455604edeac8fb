import { listOwnSkills, type OwnSkill } from "@skillberth/discover";
import { exportOptionsFor, type GeneralTool, prepareExport } from "@skillberth/export";
import { compareText, expected, type SkillberthError } from "@skillberth/schema";
import {
  compareVersions,
  type Revision,
  sameContent,
  type VersionStatus,
  versionStatus,
} from "@skillberth/versions";
import { scopeFor } from "@skillberth/workspace";
import { openRegistry } from "./registries/open.js";
import type { Registry, Release } from "./registries/registry.js";
import { byVersion, findRelease, latestRelease, loadRelease } from "./registries/releases.js";
import { withSession } from "./session.js";
import { releasesOf } from "./sources/registry.js";
import type { SourceOptions } from "./sources/source.js";

/** Something local against a registry. */
export interface Comparison {
  status: VersionStatus;
  local: Revision;
  central: Revision | null;
  /** Null when it could not be opened. */
  registry: string | null;
  /** The release that holds `central`, as `name@version`. */
  release: string | null;
  /** The releases above the local version, oldest first. */
  newer: Pick<Release, "version" | "changes">[];
  /** Why the local version was withdrawn, if it was. */
  yanked: string | null;
  deprecated?: Release["deprecated"];
  /** Why the status is `unknown`. */
  error: SkillberthError | null;
}

type Findings = Pick<Comparison, "status"> & Partial<Comparison>;

/** Compares an own skill, as it would be exported, with its latest release. It only reads. */
export async function compareSkill(skill: OwnSkill, options: SourceOptions): Promise<Comparison> {
  const { workspace, config } = options;
  const { name, header, tree } = await prepareExport(
    skill.path,
    exportOptionsFor(workspace, skill.path),
  );
  const local = { version: header.version, digest: tree.digest };

  return compare(local, options, async (registry) => {
    const releases = await releasesOf(registry, name);
    const central = latestRelease(releases);
    const baseline = findRelease(releases, local.version);
    // A checkout with other line endings is not an edit.
    const isUnedited =
      baseline !== undefined &&
      (baseline.digest === tree.digest ||
        sameContent(tree, (await loadRelease(registry, name, baseline, config.limits)).tree));
    return {
      status: versionStatus({
        local: isUnedited ? baseline : local,
        central: central ?? null,
        baseline,
      }),
      central: central ? { version: central.version, digest: central.digest } : null,
      release: central ? `${name}@${central.version}` : null,
      newer: releases
        .filter((one) => !one.yanked && compareVersions(one.version, local.version) === 1)
        .filter((one) => central && byVersion(one, central) <= 0)
        .map(({ version, changes }) => ({ version, changes })),
      yanked: baseline?.yanked ?? null,
      deprecated: baseline?.deprecated,
    };
  });
}

/** A general tool is published inside the skills that use it, so central is its newest copy there. */
export function compareTool(tool: GeneralTool, options: SourceOptions): Promise<Comparison> {
  const local = { version: tool.version, digest: tool.tree.digest };
  const { workspace, scope = scopeFor(workspace) } = options;

  return compare(local, options, async (registry) => {
    const listed = (await registry.catalog("")).filter(({ tools }) => tools.includes(tool.name));
    // An npm server's search may lag behind what was just published.
    const own = listOwnSkills(scope).filter(({ header }) => header.dependencies.tools.length > 0);
    const copies: (Revision & { release: string; published: string })[] = [];
    for (const name of new Set([...listed, ...own].map((skill) => skill.name))) {
      for (const { version, tools, published, yanked } of await releasesOf(registry, name)) {
        const copy = tools.find((one) => one.name === tool.name);
        if (copy && !yanked) copies.push({ ...copy, release: `${name}@${version}`, published });
      }
    }
    copies.sort(
      (a, b) => compareVersions(a.version, b.version) || compareText(a.published, b.published),
    );

    const newest = copies.at(-1);
    const central = newest ? { version: newest.version, digest: newest.digest } : null;
    const baseline =
      copies.find(({ digest }) => digest === local.digest) ??
      copies.findLast(({ version }) => version === local.version);
    return {
      status: versionStatus({ local, central, baseline }),
      central,
      release: newest?.release ?? null,
    };
  });
}

/** A registry that cannot be asked makes the status `unknown`, never `current`. */
function compare(
  local: Revision,
  options: SourceOptions,
  ask: (registry: Registry) => Promise<Findings>,
): Promise<Comparison> {
  const nothing = { local, central: null, release: null, newer: [], yanked: null, error: null };
  return withSession({ ...options, dryRun: true }, async (session) => {
    let location: string | null = null;
    try {
      const registry = await openRegistry(session);
      location = registry.location;
      return { ...nothing, registry: location, ...(await ask(registry)) };
    } catch (error) {
      if (expected(error).kind === "usage") throw error;
      return { ...nothing, registry: location, status: "unknown", error: expected(error) };
    }
  });
}
