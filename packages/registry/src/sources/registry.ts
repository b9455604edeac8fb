import { advise, nameProblem, next, suggestName, unsafe, usage } from "@skillberth/schema";
import { isRange, satisfiesRange } from "@skillberth/versions";
import type { Registry, Release } from "../registries/registry.js";
import { byVersion, findRelease, latestRelease, loadRelease } from "../registries/releases.js";
import type { Session } from "../session.js";
import { ageCheckFor, choosePatiently, type Waited } from "../waiting.js";
import { advertisedHeader, type Listing, type SourceSkill, warning } from "./source.js";

export interface Wanted {
  name: string;
  range?: string;
  /** The version that a lock records. Only this way is a yanked one served. */
  pinned?: string;
  /** The version that is installed, which no waiting time takes away. */
  held?: string;
}

const MAX_VERSIONS_SHOWN = 8;

/** One skill of a registry. Nothing about the other skills is fetched. */
export async function fetchFromRegistry(
  registry: Registry,
  wanted: Wanted,
  session: Session,
): Promise<SourceSkill> {
  const { name, range } = wanted;
  const { chosen: release, ...waited } = await chooseIn(registry, wanted, session);
  const loaded = await loadRelease(registry, name, release, session.options.config.limits);
  const message = `${name}@${release.version} was yanked: ${release.yanked}`;
  const yanked = warning(
    "release-yanked",
    message,
    advise`Move on with ${next("update", { subject: name })}.`,
  );
  const diagnostics = [...loaded.diagnostics, ...(release.yanked ? [yanked] : [])];
  const { id, location } = registry;
  return {
    name,
    header: loaded.header,
    diagnostics,
    origin: {
      kind: "registry",
      id,
      location,
      path: name,
      ...(range && { ref: range }),
      resolved: release.version,
    },
    ...(release.yanked && { yanked: release.yanked }),
    ...waited,
    load: async () => ({ ...loaded, diagnostics }),
  };
}

/** Every skill of a registry, at its latest version. */
export async function listRegistry(registry: Registry, session: Session): Promise<Listing> {
  const { id, location } = registry;
  const mustWait = ageCheckFor(id, session) !== null;
  const skills: SourceSkill[] = [];
  for (const { name, ...latest } of await registry.catalog("")) {
    // The catalogue has no dates.
    const { chosen, ...waited } = mustWait
      ? await chooseIn(registry, { name }, session)
      : { chosen: latest };
    const { version, description } = chosen;
    skills.push({
      name,
      ...waited,
      header: advertisedHeader({ name, version, description }),
      diagnostics: [],
      origin: { kind: "registry", id, location, path: name, resolved: version },
      load: async () =>
        (await fetchFromRegistry(registry, { name, range: version }, session)).load(),
    });
  }
  return { skills, skipped: [], warnings: [] };
}

/** A name becomes part of a path or URL, so only one that could be published is looked up. */
export async function releasesOf(registry: Registry, name: string): Promise<Release[]> {
  return nameProblem(name) ? [] : (await registry.releases(name)).sort(byVersion);
}

export function notPublished(name: string, location: string): Error {
  const word = suggestName(name) ?? "<term>";
  return unsafe(
    "skill-missing",
    `The registry ${location} has no skill called ${name}.`,
    advise`Look for it with ${next("search", { subject: word, registry: location })}. A folder is written ./${word}.`,
  );
}

async function chooseIn(
  registry: Registry,
  wanted: Wanted,
  session: Session,
): Promise<{ chosen: Release } & Waited> {
  const releases = await releasesOf(registry, wanted.name);
  const chosen = choose(releases, wanted, registry.location);
  const check = wanted.pinned ? null : ageCheckFor(registry.id, session);
  if (!check) return { chosen };
  const range = wanted.range === "latest" ? undefined : wanted.range;
  const patient = choosePatiently(
    releases,
    (among) => latestRelease(among, range),
    ({ version, published }) =>
      version === wanted.held ? null : check(version, Date.parse(published)),
  );
  return patient ?? { chosen };
}

function choose(releases: Release[], { name, range, pinned }: Wanted, location: string): Release {
  const wanted = range === "latest" ? undefined : range;
  if (wanted !== undefined && !isRange(wanted)) {
    const hint = `Write ${name}@1.2.0, ${name}@^1, or ${name} alone for the latest.`;
    throw usage("range-invalid", `"${wanted}" is not a version range.`, hint);
  }
  if (releases.length === 0) throw notPublished(name, location);
  const release = pinned ? findRelease(releases, pinned) : latestRelease(releases, wanted);
  if (release) return release;

  const offered = releases.flatMap(({ version, yanked }) => (yanked ? [] : version));
  const hint =
    offered.length > 0
      ? `It offers ${offered.slice(-MAX_VERSIONS_SHOWN).join(", ")}.`
      : "It offers no other version. Ask the author for one.";
  const withdrawn = releases.findLast(({ version }) => !wanted || satisfiesRange(version, wanted));
  if (withdrawn && !pinned) {
    throw unsafe(
      "release-yanked",
      `${name}@${withdrawn.version} was yanked: ${withdrawn.yanked}`,
      hint,
    );
  }
  throw unsafe(
    "version-missing",
    `No version of ${name} in ${location} matches ${pinned ?? wanted}.`,
    hint,
  );
}
