// The plugins of any source that is a tree of files.

import { posix } from "node:path";
import {
  type FileSource,
  type FoundPlugin,
  findPlugins,
  isWithin,
  type LoadedPlugin,
  type MarketplaceEntry,
  outlinePlugin,
  type PluginOutline,
  type Reading,
  readAtOnce,
  readPlugin,
  type SkippedPath,
} from "@skillberth/bundle";
import { expected, type Limits, listSome } from "@skillberth/schema";
import type { Origin } from "@skillberth/workspace";

/** A plugin that a source holds, or lies in. Only its manifests have been read. */
export interface SourcePlugin {
  name: string;
  version: string | null;
  origin: Origin;
  /** Its marketplace entry; the file is relative to the plugin's folder. */
  listedAt: { file: string; line: number } | null;
  /** `around` what was asked for; or the very files of a `skill`, and so no unit of its own. */
  place: "within" | "around" | "skill";
  absentSkills: string[];
  /** Whether the skill at this path of the source is one of its own. */
  holds(path: string): boolean;
  outline(): Promise<PluginOutline>;
  load(): Promise<LoadedPlugin>;
  /** The files of the source that `load` reads first, so that many plugins' can be fetched in one go. */
  needs(): string[];
}

export interface SourcePlugins {
  plugins: SourcePlugin[];
  /** What could not be searched, and the plugins that a marketplace only points at. */
  skipped: SkippedPath[];
  /** The entries of those plugins. */
  remote?: MarketplaceEntry[];
  prefetch?(chosen: readonly SourcePlugin[]): Promise<void>;
}

export interface PluginSource {
  files: FileSource;
  origin: Omit<Origin, "path">;
  limits: Limits;
  /** For a source whose contents come on need. */
  withContents?<T>(paths: readonly string[], use: () => T): Promise<T>;
}

const MAX_NAMED = 5;

export async function listPlugins(source: PluginSource, within: string): Promise<SourcePlugins> {
  const { found, ...rest } = await searchPlugins(source, within);
  return { plugins: found.map((plugin) => offerPlugin(source, plugin, within)), ...rest };
}

export async function searchPlugins(
  source: PluginSource,
  within: string,
): Promise<{ found: FoundPlugin[] } & Pick<SourcePlugins, "skipped" | "remote">> {
  const { files, limits } = source;
  const { plugins, remote, skipped } = await carryOut(
    findPlugins(files, { within, limits }),
    source,
  );
  const elsewhere = remote.map(({ file, entries }) => {
    const listed = listSome(
      entries.map(({ name }) => name),
      MAX_NAMED,
    );
    return { path: `Part of ${file}`, reason: `it lists plugins of other sources (${listed})` };
  });
  return {
    found: plugins,
    skipped: [...skipped, ...elsewhere],
    remote: remote.flatMap(({ entries }) => entries),
  };
}

export function offerPlugin(
  source: PluginSource,
  found: FoundPlugin,
  within: string,
): SourcePlugin {
  const { files, origin, limits } = source;
  const { name, version, listedAt, shelves, absentSkills } = found;
  const path = found.folder ?? posix.dirname(listedAt?.file ?? "");
  const isItsSkill = found.isSkill && found.declared === null;
  return {
    name,
    version,
    origin: { ...origin, path },
    listedAt: listedAt && { ...listedAt, file: posix.relative(`/${path}`, `/${listedAt.file}`) },
    place: isItsSkill ? "skill" : isWithin(within, path) ? "within" : "around",
    absentSkills,
    holds: (skill) => shelves.some((shelf) => isWithin(shelf, skill)),
    outline: () => carryOut(outlinePlugin(files, found, { limits }), source),
    load: () => carryOut(readPlugin(files, found, { limits }), source),
    needs() {
      try {
        const first = readPlugin(files, found, { limits }).next();
        return first.done ? [] : first.value;
      } catch (error) {
        expected(error); // `load` reports it.
        return [];
      }
    },
  };
}

async function carryOut<T>(reading: Reading<T>, { withContents }: PluginSource): Promise<T> {
  if (!withContents) return readAtOnce(reading);
  let step = reading.next();
  while (!step.done) step = await withContents(step.value, () => reading.next());
  return step.value;
}

/** Runs `use` while these files can be read. */
export async function whileFetched<T>(
  { withContents }: PluginSource,
  paths: readonly string[],
  use: () => T,
): Promise<T> {
  return withContents && paths.length > 0 ? withContents(paths, use) : use();
}
