import { findSkills, type LoadedSkill, openArchive } from "@skillberth/bundle";
import { type Limits, unsafe } from "@skillberth/schema";
import { compareVersions, satisfiesRange } from "@skillberth/versions";
import type { CatalogEntry, Registry, Release } from "./registry.js";

export function byVersion(left: { version: string }, right: { version: string }): number {
  return compareVersions(left.version, right.version) ?? 0;
}

/** Versions that differ only in build metadata are one version. */
export function findRelease<T extends Release>(
  releases: readonly T[],
  version: string | null,
): T | undefined {
  return releases.find((release) => compareVersions(release.version, version) === 0);
}

/** The highest that is not yanked. Without a range, a prerelease only when there is nothing else. */
export function latestRelease<T extends Pick<Release, "version" | "yanked">>(
  releases: readonly T[],
  range?: string,
): T | undefined {
  const offered = releases.filter(({ yanked }) => !yanked).sort(byVersion);
  const inRange = offered.findLast(({ version }) => satisfiesRange(version, range ?? "*"));
  return inRange ?? (range === undefined || range === "*" ? offered.at(-1) : undefined);
}

export function catalogEntryOf(name: string, release: Release): CatalogEntry {
  const { version, description, type, tags, deprecated } = release;
  const tools = release.tools.map((tool) => tool.name);
  return { name, version, description, type, tags, tools, ...(deprecated && { deprecated }) };
}

/** Downloads a release, and refuses a bundle that is not the one that the registry lists. */
export async function loadRelease(
  registry: Registry,
  name: string,
  release: Release,
  limits: Limits,
): Promise<LoadedSkill> {
  const label = `${name}@${release.version} in ${registry.location}`;
  const mismatch = (cause: string): Error =>
    unsafe(
      "release-mismatch",
      `${label} is not what the registry lists: ${cause}.`,
      "It was damaged or altered after publishing. Tell whoever keeps the registry.",
    );

  const archive = await openArchive(await registry.download(name, release), label, { limits });
  const [found, ...others] = findSkills(archive, { limits }).skills;
  if (!found || others.length > 0) throw mismatch("it does not hold exactly one skill");
  const skill = found.load();
  if (skill.manifest === null) throw mismatch("it has no manifest");
  const claims = [
    ["name", skill.name, name],
    ["version", skill.header.version, release.version],
    ["digest", skill.tree.digest, release.digest],
    ["signer", skill.signer, release.signer],
  ];
  for (const [what, actual, listed] of claims) {
    if (actual !== listed)
      throw mismatch(`its ${what} is ${actual ?? "none"}, not ${listed ?? "none"}`);
  }
  return skill;
}
