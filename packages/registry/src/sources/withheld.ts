// Which of a source's skills its authors do not publish: their internal ones, and other people's
// that an installer put into the repository for its own use.
import { posix } from "node:path";
import { below } from "@skillberth/bundle";
import { decodeText, expected, type Header, isRecord } from "@skillberth/schema";
import { type PluginSource, whileFetched } from "./plugins.js";
import type { SourceSkill } from "./source.js";

/** Why "all" leaves a skill out. It can still be had by name. */
export type Withheld = "internal" | "borrowed";

/** What an installer's lock says of where a skill came from. */
interface Claim {
  source: string;
  path: string | null;
}

/** A project's folder, then an agent's folder of skills in it, then a skill. */
const INSTALLED = /^(?:(.*?)\/)??(\.[^/]+\/(?:[^/]+\/)?)?skills?\/([^/]+)$/;
const OUR_LOCK = ".skillberth/lock.json";
const LOCKS = ["skills-lock.json", OUR_LOCK];

/** A skill that the spelling points straight at, by its folder or its own archive, was named. */
export function withWithheld(
  skills: readonly SourceSkill[],
  source: PluginSource,
  within: string,
): SourceSkill[] {
  const isPacked = source.origin.kind === "archive" || source.origin.kind === "url";
  const locks = new Map<string, Promise<Map<string, Claim>>>();
  const claimsAt = (project: string): Promise<Map<string, Claim>> => {
    if (!locks.has(project)) locks.set(project, readClaims(source, project));
    return locks.get(project) as Promise<Map<string, Claim>>;
  };

  const isBorrowed = async ({ name, header, origin: { path } }: SourceSkill): Promise<boolean> => {
    const [, project = "", agent, folder] = INSTALLED.exec(path) ?? [];
    if (folder === undefined) return false;
    const claims = await claimsAt(project);
    const claim = claims.get(folder) ?? claims.get(name) ?? stampOf(header);
    if (!claim) return false;
    // Authors also install their own skills, to try them.
    if (agent) return !isSelf(claim, source) || below(project, claim.path ?? "") !== path;
    const hasCopy = skills.some((other) => other.name === name && other.origin.path !== path);
    return !hasCopy && !isSelf(claim, source) && !/^\.?(\/|$)/.test(claim.source);
  };

  return skills.map((skill) => ({
    ...skill,
    async withheld() {
      if (skill.origin.path === within || (isPacked && skills.length === 1)) return null;
      if (await isBorrowed(skill)) return "borrowed";
      return /^(true|1)$/i.test(String(metadataOf(skill.header).internal)) ? "internal" : null;
    },
  }));
}

/** By name. A lock that cannot be read says nothing, as it does to the installer that wrote it. */
async function readClaims(source: PluginSource, project: string): Promise<Map<string, Claim>> {
  const { files } = source;
  const paths = LOCKS.map((name) => below(project, name)).filter(
    (path) => files.kindOf(path) === "file",
  );
  const entriesIn = (path: string): [string, unknown][] => {
    try {
      return Object.entries(JSON.parse(decodeText(files.read(path)).text)?.skills ?? {});
    } catch (error) {
      if (!(error instanceof SyntaxError)) expected(error);
      return [];
    }
  };
  const entries = await whileFetched(source, paths, () => paths.flatMap(entriesIn));
  return new Map(
    entries.flatMap(([name, entry]) => (isRecord(entry) ? [[name, claimOf(entry)]] : [])),
  );
}

function claimOf({ source, skillPath }: Record<string, unknown>): Claim {
  if (isRecord(source)) {
    return {
      source: source.kind === "own" ? "." : String(source.location),
      path: `${source.path}`,
    };
  }
  const path = typeof skillPath === "string" ? posix.dirname(skillPath) : null;
  return { source: String(source), path };
}

/** `gh skill` keeps no lock in a project, and writes the origin into the header. */
function stampOf(header: Header): Claim | null {
  const { "github-repo": source, "github-path": path } = metadataOf(header);
  return typeof source === "string" ? { source, path: `${path}` } : null;
}

/** A clone on disk has only its folder's name to be known by. */
function isSelf({ source }: Claim, { origin, files }: PluginSource): boolean {
  const names = source
    .toLowerCase()
    .replace(/(\.git)?\/*$/, "")
    .split(/[/:]/);
  const isHosted = origin.kind === "git" && !origin.id.startsWith("file:");
  return isHosted
    ? origin.id.toLowerCase().endsWith(`/${names.slice(-2).join("/")}`)
    : files.name.toLowerCase() === names.at(-1);
}

function metadataOf({ raw: { metadata } }: Header): Record<string, unknown> {
  return isRecord(metadata) ? metadata : {};
}
