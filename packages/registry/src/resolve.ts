import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { expected, unsafe } from "@skillberth/schema";
import { type Origin, type ParsedSource, parseSource, type Workspace } from "@skillberth/workspace";
import { hasCode } from "./failures.js";
import { changesTo, openMirror } from "./git/mirror.js";
import { isProtected } from "./http/credentials.js";
import { MARK_FILE, RELEASES_FOLDER } from "./registries/layout.js";
import { openRegistry } from "./registries/open.js";
import { openSession, type Session } from "./session.js";
import { listGit } from "./sources/git.js";
import { listLocal } from "./sources/local.js";
import { fetchFromRegistry, listRegistry } from "./sources/registry.js";
import type { Listing, SourceOptions, SourceSkill } from "./sources/source.js";
import { listUrl } from "./sources/url.js";
import { listWeb } from "./sources/web.js";

export interface ResolvedSource extends Listing {
  prefetch: NonNullable<Listing["prefetch"]>;
  /** The skills that the spelling itself chose, as in `owner/repo@skill`. */
  preselected: string[];
}

/** `pinned` is the commit or version that was resolved then; `latest` is what its ref means now. */
export type Revision = "pinned" | "latest";

/** Opens each source once, however many skills are asked of it. */
export interface Resolver {
  resolveSource(text: string): Promise<ResolvedSource>;
  /** Finds one skill again. Its new origin is worked out afresh: the old one's id is only a claim. */
  resolveOrigin(origin: Origin, revision: Revision): Promise<SourceSkill>;
  /** The skill at each recent commit that changed it, newest first. Only git has such a history. */
  historyOf(origin: Origin): AsyncIterable<SourceSkill>;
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
    async resolveSource(text) {
      const source = interpret(text, options);
      const listing = await list(source, session);
      return {
        prefetch: async () => {},
        ...listing,
        warnings: [...listing.warnings, ...exposureOf(listing)],
        preselected: source.skill ? [source.skill] : [],
      };
    },
    resolveOrigin: (origin, revision) => findAgain(origin, revision, session),
    historyOf: (origin) => historyOf(origin, session),
    close: session.close,
  };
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
async function list(source: ParsedSource, session: Session): Promise<Listing> {
  const { plugins: search, ...listing } = await listByKind(source, session);
  if (!search) return listing;
  let searching: ReturnType<typeof search> | undefined;
  const plugins: typeof search = () => (searching ??= search());
  const skills = listing.skills.map((skill) => ({
    ...skill,
    plugins: async () => (await plugins()).plugins.filter(({ holds }) => holds(skill.origin.path)),
  }));
  return { ...listing, skills, plugins };
}

async function listByKind(source: ParsedSource, session: Session): Promise<Listing> {
  switch (source.kind) {
    case "git":
      return listGit(source, session);
    case "url":
      return listUrl(source, session);
    case "well-known":
      return listWeb(source, session);
    case "npm":
      return (await import("./sources/npm.js")).listNpm(source, session);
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
  const { kind, location, path, ref } = origin;
  const { workspace, offline } = session.options;
  if (offline && revision === "latest" && /^(?!(git\+)?file:)[^/\\]{2,}:/.test(location)) {
    const message = `What is newest in ${location} cannot be known offline.`;
    throw unsafe("offline", message, "Run it without --offline.");
  }
  const pinned = revision === "pinned" ? origin.resolved : undefined;
  if (kind === "registry") {
    const registry = await openRegistry(session, location);
    return fetchFromRegistry(registry, { name: path, range: ref, pinned }, session);
  }

  const parsed = parseAgain(origin, workspace);
  const search = async (subpath: string): Promise<SourceSkill | undefined> => {
    const { skills } = await list({ ...parsed, subpath, ref: pinned ?? ref }, session);
    return skills.find((skill) => skill.origin.path === path);
  };
  // A one-file bundle is recognised only from the folder above it.
  const skill = (await search(path)) ?? (await search(posix.dirname(path).replace(/^\.$/, "")));
  if (!skill) {
    const message = `${location} no longer has a skill at "${path}".`;
    throw unsafe("skill-missing", message, "Install it again from where it is now.");
  }
  const { ref: _resolvedBy, ...found } = skill.origin;
  return { ...skill, origin: { ...found, ...(ref && { ref }) } };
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

function exposureOf({ skills }: Listing): string[] {
  const address = skills[0]?.origin.location.replace(/^\w+\+/, "") ?? "";
  if (!URL.canParse(address) || isProtected(new URL(address))) return [];
  return [`${address} is not encrypted, so anyone on the way could change what it sends.`];
}
