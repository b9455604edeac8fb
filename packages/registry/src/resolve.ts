import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { expected, unsafe } from "@skillberth/schema";
import { type Origin, type ParsedSource, parseSource, type Workspace } from "@skillberth/workspace";
import { hasCode } from "./failures.js";
import { changesTo, type Mirror, openMirror } from "./git/mirror.js";
import { tagName } from "./git/revisions.js";
import { isProtected } from "./http/credentials.js";
import { MARK_FILE, RELEASES_FOLDER } from "./registries/layout.js";
import { openRegistry } from "./registries/open.js";
import type { Marks } from "./registries/registry.js";
import { findRelease, latestRelease } from "./registries/releases.js";
import { openSession, type Session } from "./session.js";
import { listGitVersions } from "./sources/git-versions.js";
import { listLocal } from "./sources/local.js";
import { fetchFromRegistry, listRegistry, releasesOf } from "./sources/registry.js";
import { type RemotePlugin, remotePlugin } from "./sources/remote.js";
import type { Listing, SourceOptions, SourceSkill, Standpoint } from "./sources/source.js";
import { listUrl } from "./sources/url.js";
import { listWeb } from "./sources/web.js";
import { ageCheckFor } from "./waiting.js";

interface MarksAndWayOut extends Marks {
  /** The highest versions that are not yanked: in the origin's range, and of all. */
  instead?: { inRange?: string; latest?: string };
}

export interface ResolvedSource extends Listing {
  prefetch: NonNullable<Listing["prefetch"]>;
  /** The skills that the spelling itself chose, as in `owner/repo@skill`. */
  preselected: string[];
  /** @internal The same source, searched from one of its folders. */
  at?(folder: string): Promise<ResolvedSource>;
  /** @internal The plugins that its marketplaces list in other sources. Nothing is fetched yet. */
  remote?(): Promise<RemotePlugin<ResolvedSource>[]>;
}

/**
 * `pinned` is the commit or version that was resolved then; `latest` is what its ref means now;
 * `newest` is that too, but goes on from a git tag or range to the highest tag.
 */
export type Revision = "pinned" | "latest" | "newest";

/** Opens each source once, however many skills are asked of it. */
export interface Resolver {
  resolveSource(text: string): Promise<ResolvedSource>;
  /** Finds one skill again. Its new origin is worked out afresh: the old one's id is only a claim. */
  resolveOrigin(origin: Origin, revision: Revision): Promise<SourceSkill>;
  /** All that the source of an origin offers below `within`, at what its ref means now. */
  resolveAround(origin: Origin, revision: Revision, within?: string): Promise<ResolvedSource>;
  /** The skill at each recent commit that changed it, newest first. Only git has such a history. */
  historyOf(origin: Origin): AsyncIterable<SourceSkill>;
  /** What its registry now says of a release. Only the listing is read; other sources say nothing. */
  marksOn(origin: Origin): Promise<MarksAndWayOut>;
  close(): Promise<void>;
}

/** Each takes a trip to the remote, so a search that finds nothing has to end. */
const MAX_HISTORY = 50;

/** How a stored location is spelled so that it reads as the same kind again. */
const STATED: Partial<Record<Origin["kind"], string>> = {
  git: "git+",
  url: "url+",
  "well-known": "well-known+",
};

export function createResolver(options: SourceOptions): Resolver {
  const session = openSession(options);
  return {
    resolveSource: async (text) => open(interpret(text, options), session),
    resolveOrigin: (origin, revision) => findAgain(origin, revision, session),
    async resolveAround(origin, revision, within = "") {
      const listing = await listAround(origin, revision, within, session);
      return { prefetch: async () => {}, ...listing, preselected: [] };
    },
    historyOf: (origin) => historyOf(origin, session),
    marksOn: (origin) => marksOn(origin, session),
    close: session.close,
  };
}

async function marksOn(
  { kind, location, path, ref, resolved }: Origin,
  session: Session,
): Promise<MarksAndWayOut> {
  if (kind !== "registry") return {};
  const releases = await releasesOf(await openRegistry(session, location), path);
  const release = findRelease(releases, resolved ?? null);
  if (release) {
    const { yanked, deprecated } = release;
    const instead = {
      inRange: latestRelease(releases, ref)?.version,
      latest: latestRelease(releases)?.version,
    };
    return { yanked, deprecated, instead };
  }
  const message = `${location} no longer lists ${path}@${resolved}.`;
  throw unsafe("version-missing", message, "Ask whoever keeps the registry why it was deleted.");
}

/** Lists the skills of one source, in any spelling. Close it when they have been loaded. */
export async function resolveSource(
  text: string,
  options: SourceOptions,
): Promise<ResolvedSource & Pick<Resolver, "close">> {
  const resolver = createResolver(options);
  try {
    return { ...(await resolver.resolveSource(text)), close: resolver.close };
  } catch (error) {
    await resolver.close();
    throw error;
  }
}

async function open(source: ParsedSource, session: Session): Promise<ResolvedSource> {
  const listing = await list(source, session);
  return {
    prefetch: async () => {},
    within: source.subpath,
    ...listing,
    warnings: [...listing.warnings, ...exposureOf(listing), ...undatedIn(listing, session)],
    preselected: source.skill ? [source.skill] : [],
    at: (subpath) => open({ ...source, authorised: source.authorised, subpath }, session),
    remote: () => remoteIn(source, listing, session),
  };
}

/** Several marketplaces of one source mostly list the same plugins, each for its own client. */
async function remoteIn(
  catalogue: ParsedSource,
  listing: Listing,
  session: Session,
): Promise<RemotePlugin<ResolvedSource>[]> {
  const { remote = [] } = (await listing.plugins?.()) ?? {};
  const plugins = remote.map((entry) =>
    remotePlugin(entry, catalogue, (it) => open(it, session), session),
  );
  return [...new Map(plugins.map((it) => [`${it.name} ${it.source}`, it])).values()];
}

/** What is on disk comes first, so that a path without `./`, even a mistyped one, stays local. */
function interpret(text: string, { workspace, registry }: SourceOptions): ParsedSource {
  const exists = (path: string): boolean => path !== "" && existsSync(resolve(workspace.cwd, path));
  const [, parent] = /^([^:@#/\\]+)[/\\]/.exec(text) ?? [];
  const isName = registry !== undefined && parent === undefined;
  if (exists(text) && !isName) return parseSource(resolve(workspace.cwd, text), workspace);
  if (parent !== undefined && exists(parent) && !text.startsWith(".")) {
    const hint = `Check the path. For a repository on GitHub, write github:${text}.`;
    throw unsafe("source-missing", `${text} does not exist.`, hint);
  }
  return parseSource(text, workspace);
}

/** Plugins are searched for once, and only if someone asks. */
async function list(source: ParsedSource, session: Session, from?: Standpoint): Promise<Listing> {
  const { plugins: search, ...listing } = await listByKind(source, session, from);
  if (!search) return listing;
  let searching: ReturnType<typeof search> | undefined;
  const plugins: typeof search = () => (searching ??= search());
  const skills = listing.skills.map((skill) => ({
    ...skill,
    plugins: async () => (await plugins()).plugins.filter(({ holds }) => holds(skill.origin.path)),
  }));
  return { ...listing, skills, plugins };
}

async function listByKind(
  source: ParsedSource,
  session: Session,
  from?: Standpoint,
): Promise<Listing> {
  switch (source.kind) {
    case "git":
      return listGitVersions(source, session, from);
    case "url":
      return listUrl(source, session);
    case "well-known":
      return listWeb(source, session);
    case "npm":
      return (await import("./sources/npm.js")).listNpm(source, session, from);
    case "registry": {
      const wanted = { name: source.id.normalize("NFC"), range: source.ref };
      const skill = await fetchFromRegistry(await openRegistry(session), wanted, session);
      return { skills: [skill], skipped: [], warnings: [] };
    }
    default: {
      const marks = [MARK_FILE, RELEASES_FOLDER];
      return marks.every((path) => existsSync(join(source.location, path)))
        ? listRegistry(await openRegistry(session, source.location), session)
        : listLocal(source, session);
    }
  }
}

async function findAgain(
  origin: Origin,
  revision: Revision,
  session: Session,
): Promise<SourceSkill> {
  const { kind, location, path, ref, resolved, tag } = origin;
  const { workspace } = session.options;
  const from = standpointOf(origin, revision, session);
  const pinned = revision === "pinned" ? resolved : undefined;
  if (kind === "registry") {
    const registry = await openRegistry(session, location);
    return fetchFromRegistry(registry, { name: path, range: ref, pinned, held: resolved }, session);
  }

  const parsed = parseAgain(origin, workspace);
  const search = async (subpath: string): Promise<SourceSkill | undefined> => {
    const { skills } = await list({ ...parsed, subpath, ref: pinned ?? ref }, session, from);
    return skills.find((skill) => skill.origin.path === path);
  };
  // A one-file bundle is recognised only from the folder above it.
  const skill = (await search(path)) ?? (await search(posix.dirname(path).replace(/^\.$/, "")));
  if (!skill) {
    const message = `${location} no longer has a skill at "${path}".`;
    throw unsafe("skill-missing", message, "Install it again from where it is now.");
  }
  if (kind === "git" && !pinned) {
    const movedTag = moveOf(origin, await openMirror(parsed, session));
    return { ...skill, ...(movedTag && { movedTag }) };
  }
  const { ref: _resolvedBy, ...found } = skill.origin;
  return { ...skill, origin: { ...found, ...(ref && { ref }), ...(tag && { tag }) } };
}

function listAround(
  origin: Origin,
  revision: Revision,
  subpath: string,
  session: Session,
): Promise<Listing> {
  const { kind, location, ref } = origin;
  const from = standpointOf(origin, revision, session);
  return session.once(["around", kind, location, ref, subpath, from], async () =>
    kind === "registry"
      ? listRegistry(await openRegistry(session, location), session)
      : list({ ...parseAgain(origin, session.options.workspace), subpath, ref }, session, from),
  );
}

function standpointOf(
  { location, resolved, tag }: Origin,
  revision: Revision,
  { options }: Session,
): Standpoint {
  const pinned = revision === "pinned";
  if (options.offline && !pinned && /^(?!(git\+)?file:)[^/\\]{2,}:/.test(location)) {
    const message = `What is newest in ${location} cannot be known offline.`;
    throw unsafe("offline", message, "Run it without --offline.");
  }
  return { resolved, tag, pinned, newest: revision === "newest" };
}

function moveOf({ ref, tag = ref, resolved }: Origin, { refs }: Mirror): SourceSkill["movedTag"] {
  const name = tag && tagName(tag);
  const to = refs.get(`refs/tags/${name}`);
  return name && resolved && to && to !== resolved ? { name, from: resolved, to } : undefined;
}

async function* historyOf(origin: Origin, session: Session): AsyncGenerator<SourceSkill> {
  if (origin.kind !== "git" || origin.resolved === undefined) return;
  const mirror = await openMirror(parseAgain(origin, session.options.workspace), session);
  for (const resolved of await changesTo(mirror, origin.resolved, origin.path, MAX_HISTORY)) {
    try {
      yield await findAgain({ ...origin, resolved }, "pinned", session);
    } catch (error) {
      // The folder was deleted, or was no skill yet.
      if (!hasCode(error, "skill-missing")) throw error;
    }
  }
}

/** A stored location was not typed, so one that cannot be read is damage and not wrong usage. */
function parseAgain({ kind, location }: Origin, workspace: Workspace): ParsedSource {
  try {
    const parsed = parseSource((STATED[kind] ?? "") + location, workspace);
    if (parsed.kind !== "registry") return parsed;
  } catch (error) {
    expected(error);
  }
  const message = `The recorded location ${JSON.stringify(location)} is no source of the kind ${kind}.`;
  throw unsafe("source-invalid", message, "Repair the lock, or install the skill again.");
}

function undatedIn({ skills: [first] }: Listing, session: Session): string[] {
  if (!first || !["url", "well-known"].includes(first.origin.kind)) return [];
  const { id, location } = first.origin;
  return ageCheckFor(id, session)
    ? [`${location} gives no dates, so no waiting time applies.`]
    : [];
}

function exposureOf({ skills }: Listing): string[] {
  const address = skills[0]?.origin.location.replace(/^\w+\+/, "") ?? "";
  if (!URL.canParse(address) || isProtected(new URL(address))) return [];
  return [`${address} is not encrypted, so anyone on the way could change what it sends.`];
}
