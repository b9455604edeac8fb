import {
  advise,
  type Diagnostic,
  nameProblem,
  next,
  suggestName,
  unsafe,
  usage,
} from "@skillberth/schema";
import { describeDeprecation, isRange, satisfiesRange } from "@skillberth/versions";
import { handoversTo } from "../registries/hands.js";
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
  const releases = await releasesOf(registry, name);
  const { chosen: release, ...waited } = chooseIn(registry, releases, wanted, session);
  const loaded = await loadRelease(registry, name, release, session.options.config.limits);
  const diagnostics = [...loaded.diagnostics, ...noticesOn(release, releases, wanted, registry)];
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
      ? chooseIn(registry, await releasesOf(registry, name), { name }, session)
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

/** What whoever takes this release has to be told. */
function noticesOn(
  release: Release,
  releases: readonly Release[],
  { name, held }: Wanted,
  { location }: Registry,
): Diagnostic[] {
  const { version, yanked, deprecated } = release;
  const notices = handoversTo(release, releases, held).map((handover) =>
    warning(
      "release-transferred",
      `The name ${name} has changed hands: ${handover}.`,
      advise`Unless you expected that, read it with ${next("vet", { subject: name, registry: location })}.`,
    ),
  );
  if (yanked) {
    const hint = advise`Move on with ${next("update", { subject: name })}.`;
    notices.push(warning("release-yanked", `${name}@${version} was yanked: ${yanked}`, hint));
  }
  if (deprecated) {
    const message = `${name}@${version} is ${describeDeprecation(deprecated)}`;
    notices.push(warning("release-deprecated", message, "It can still be installed."));
  }
  return notices;
}

function chooseIn(
  registry: Registry,
  releases: Release[],
  wanted: Wanted,
  session: Session,
): { chosen: Release } & Waited {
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
