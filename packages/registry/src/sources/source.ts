import type { FoundSkill, LoadedSkill, SkippedPath } from "@skillberth/bundle";
import type { Diagnostic, Header } from "@skillberth/schema";
import type { Config, Origin, Scope, Workspace } from "@skillberth/workspace";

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
}

/** A skill that a source offers. Its files may not have been fetched yet. */
export interface SourceSkill {
  name: string;
  header: Header;
  diagnostics: Diagnostic[];
  origin: Origin;
  /** Fetches, reads and checks every file. */
  load(): Promise<LoadedSkill>;
}

/** What each kind of source provides. */
export interface Listing {
  skills: SourceSkill[];
  /** Parts of the source that could not be searched. */
  skipped: SkippedPath[];
  warnings: string[];
  /** Fetches these skills' files in one go, where that is faster than `load` doing it for each. */
  prefetch?(skills: readonly SourceSkill[]): Promise<void>;
}

/** Offers a skill whose files are already at hand. */
export function offer(found: FoundSkill, origin: Omit<Origin, "path">): SourceSkill {
  const { name, header, diagnostics, folder } = found;
  const load = async (): Promise<LoadedSkill> => found.load();
  return { name, header, diagnostics, origin: { ...origin, path: folder }, load };
}
