import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import {
  ENTRY_FILE,
  type FileSource,
  type FoundSkill,
  findSkills,
  type LoadedSkill,
  type OpenedArchive,
  type SkippedPath,
} from "@skillberth/bundle";
import {
  type Diagnostic,
  type Header,
  type Hint,
  type Limits,
  readHeader,
  remedied,
} from "@skillberth/schema";
import type { Config, Origin, Scope, Workspace } from "@skillberth/workspace";
import type { Waited } from "../waiting.js";
import { listPlugins, type SourcePlugin, type SourcePlugins } from "./plugins.js";
import { emptySubmodules, lacking } from "./submodules.js";
import { findUnlisted, type UnlistedSkill } from "./unlisted.js";
import { type Withheld, withWithheld } from "./withheld.js";

export interface SourceOptions {
  workspace: Workspace;
  config: Config;
  /** For the user scope a project's `.npmrc` plays no part. */
  scope?: Scope;
  /** Where a bare name is looked up: a location, or a name from the configuration. */
  registry?: string;
  /** Use only what is cached or on this machine. */
  offline?: boolean;
  /** Leave the caches as they are. */
  dryRun?: boolean;
  /** A person is there, so git and ssh may ask for a password. */
  interactive?: boolean;
  /** For how many days policy holds back what is new at the source with that id. */
  waitingDays?(id: string): number;
  /** The skills that are going to be chosen, where known. It only saves fetches. */
  skills?: readonly string[];
  /** Called again and again while a source is fetched. `progress` is git's words, or a size. */
  onFetch?(location: string, progress: string): void;
}

/** Where an installed skill stands, when its source is asked again. */
export interface Standpoint extends Pick<Origin, "resolved" | "tag"> {
  /** Exactly `resolved` is wanted, whatever its age. */
  pinned?: boolean;
  /** The highest tag is wanted, even outside the ref. */
  newest?: boolean;
}

/** A skill that a source offers. Its files may not have been fetched yet. */
export interface SourceSkill extends Waited {
  name: string;
  header: Header;
  diagnostics: Diagnostic[];
  origin: Origin;
  /** Why this release was withdrawn from its registry. */
  yanked?: string;
  /** Whether the source has something at a path from the skill's folder. Absent if it holds no more. */
  hasAt?(path: string): boolean;
  /** The tag that it was installed at is now at another commit. */
  movedTag?: { name: string; from: string; to: string };
  /** Fetches, reads and checks every file. */
  load(): Promise<LoadedSkill>;
  /** @internal Why it is not among what the source's authors publish, if it is not. */
  withheld?(): Promise<Withheld | null>;
  /** @internal The plugins that it is a skill of. */
  plugins?(): Promise<SourcePlugin[]>;
}

/** What each kind of source provides. */
export interface Listing {
  skills: SourceSkill[];
  /** The folder that was searched, where the spelling alone does not show it. */
  within?: string;
  /** Parts of the source that could not be searched. */
  skipped: SkippedPath[];
  warnings: string[];
  /** Fetches these skills' files in one go, where that is faster than `load` doing it for each. */
  prefetch?(skills: readonly SourceSkill[]): Promise<void>;
  /** @internal Searches the parts of a tree of files that `skills` leaves out on purpose. */
  unlisted?(): Promise<UnlistedSkill[]>;
  /** @internal Searches for plugins, which an index of skills cannot hold. */
  plugins?(): Promise<SourcePlugins>;
}

/** Offers a skill whose files are already at hand. */
export function offer(
  found: FoundSkill,
  origin: Omit<Origin, "path">,
  files: FileSource,
): SourceSkill {
  const { name, header, diagnostics, folder } = found;
  const load = async (): Promise<LoadedSkill> => found.load();
  const hasAt = (path: string): boolean => {
    // A folder that was named may be the skill's own, with the rest of its project around it.
    if (origin.kind === "folder") return existsSync(join(origin.id, folder, path));
    const place = posix.join(folder, path).replace(/\/$/, "");
    return place === "." || (!place.startsWith("..") && files.kindOf(place) !== null);
  };
  return { name, header, diagnostics, origin: { ...origin, path: folder }, load, hasAt };
}

export function listOpened(
  opened: OpenedArchive,
  origin: Omit<Origin, "path">,
  within: string,
  limits: Limits,
): Listing {
  const { skills, skipped } = findSkills(opened, { limits, within });
  const source = { files: opened, origin, limits };
  const offered = skills.map((found) => ({
    ...offer(found, origin, opened),
    load: async () => lacking(found.load(), emptySubmodules(opened, found.folder)),
  }));
  return {
    skills: withWithheld(offered, source, within),
    skipped,
    warnings: [...opened.warnings, ...strandedIn(opened, skills)],
    unlisted: () => findUnlisted(source, within),
    plugins: () => listPlugins(source, within),
  };
}

/** BACH's folder export keeps what a skill needs beside it, where an install does not take it. */
function strandedIn(source: OpenedArchive, skills: readonly FoundSkill[]): string[] {
  const [only] = skills;
  if (!only || skills.length > 1 || only.folder === "") return [];
  const beside = (name: string): string => posix.join(only.folder, "..", name);
  if (source.kindOf(beside("manifest.json")) !== "file") return [];
  const left = ["_deps", "requirements.txt"].map(beside).filter((path) => source.kindOf(path));
  if (left.length === 0) return [];
  return [
    `${only.name} comes without ${left.join(" and ")}, beside its folder in ${source.label}. Move what it needs into ${only.folder} first.`,
  ];
}

/** The header of a skill of which only an index's entry has been seen. */
export function advertisedHeader(fields: Record<string, string | null>): Header {
  const given = Object.entries(fields).filter(([, value]) => value !== null);
  return readHeader(`---\n${JSON.stringify(Object.fromEntries(given))}\n---\n`).header;
}

export function warning(
  code: string,
  message: string,
  remedy: Hint,
  file = ENTRY_FILE,
): Diagnostic {
  return { code, severity: "warning", message, ...remedied(remedy), file, line: 1, column: 1 };
}
