import { posix } from "node:path";
import { compareText, DEFAULT_LIMITS, decodeText, expected } from "@skillberth/schema";
import { enforceLimit } from "../failures.js";
import { below, isWithin } from "../paths.js";
import { resolvePath } from "../source/links.js";
import type { LocateOptions, SkippedPath } from "../source/locate.js";
import type { FileSource } from "../source/source.js";
import { entriesOf, type MarketplaceEntry } from "./marketplace.js";
import { BARE_MANIFEST, COMPONENT_KEYS, CONFIGS, declaredPath, sectionsOf } from "./places.js";
import { type Json, parseJson, type Reading, recordOf, textOf } from "./reading.js";
import {
  type Candidate,
  candidateAt,
  listOrNone,
  looksLikePlugin,
  searchCandidates,
} from "./search.js";

/** A plugin seen in a source. Only its manifests have been read. */
export interface FoundPlugin {
  name: string;
  version: string | null;
  license?: string;
  /** Within the source. Null for an entry that runs something, of a plugin that lies elsewhere. */
  folder: string | null;
  /** What its marketplace adds to it. */
  declared: Json | null;
  /** Its entry in a marketplace of the source. */
  listedAt: { file: string; line: number } | null;
  /** Each is one of its skills or a folder of them, with links followed. */
  shelves: string[];
  /** The paths, as written, that it lists as skills and that are not in the source. */
  absentSkills: string[];
  /** Its folder is a skill, whose digest and report then cover the same files. */
  isSkill: boolean;
}

export interface PluginSearch {
  /** Those at or below `within`, and those around it. */
  plugins: FoundPlugin[];
  /** For each marketplace at or below `within`, its entries for plugins that lie in other sources. */
  remote: { file: string; entries: MarketplaceEntry[] }[];
  skipped: SkippedPath[];
}

type Listed = MarketplaceEntry & Pick<FoundPlugin, "listedAt"> & { isAtRoot: boolean };
type Open = (file: string) => { json: Json; text: string };

const NO_SKILLS = { shelves: [], absentSkills: [] };

export function* findPlugins(source: FileSource, options: LocateOptions): Reading<PluginSearch> {
  const search: PluginSearch = { plugins: [], remote: [], skipped: [] };
  const start = resolvePath(source, options.within ?? "");
  if ("problem" in start || start.kind !== "folder") return search;
  const within = start.path;
  const candidates = searchCandidates(source, { ...options, within });
  yield candidates.flatMap(({ marketplaces }) => marketplaces);

  const open = opener(source, options, search.skipped);
  const listed = candidates.flatMap(({ folder, marketplaces }) =>
    marketplaces.flatMap((file) => readMarketplace(source, { folder, file, within }, open, search)),
  );
  const folders = new Map(candidates.map((candidate) => [candidate.folder, candidate]));
  const unsearched = listed.flatMap(({ folder }) =>
    folder === null || folders.has(folder) ? [] : candidateAt(source, folder),
  );
  for (const candidate of unsearched) folders.set(candidate.folder, candidate);
  yield [...folders.values()].flatMap(({ manifests }) => [...manifests.values()]);

  for (const candidate of folders.values()) {
    const entries = listed.filter(({ folder }) => folder === candidate.folder);
    search.plugins.push(...pluginsAt(source, candidate, entries, open));
  }
  search.plugins.sort((left, right) => compareText(left.folder ?? "", right.folder ?? ""));
  for (const { name, version, declared, listedAt, folder } of listed) {
    if (folder !== null) continue;
    search.plugins.push({
      name,
      version,
      folder,
      declared,
      listedAt,
      ...NO_SKILLS,
      isSkill: false,
    });
  }
  return search;
}

/** The plugin that an agent has installed at a source's root, whatever its files say. */
export function pluginAtRoot(source: FileSource, entry: MarketplaceEntry): FoundPlugin {
  const listed = { ...entry, listedAt: null, isAtRoot: entry.folder === "" };
  const open = opener(source, {}, []);
  return pluginsAt(source, candidateAt(source, ""), [listed], open)[0] as FoundPlugin;
}

/** A manifest's faults are findings of its plugin, but a marketplace's would hide plugins. */
function opener(source: FileSource, options: LocateOptions, skipped: SkippedPath[]): Open {
  return (path) => {
    try {
      enforceLimit(options.limits ?? DEFAULT_LIMITS, "entryBytes", source.facts(path).size, path);
      const { text } = decodeText(source.read(path));
      const { value, faulty } = parseJson(text);
      if (faulty && /marketplace\.json$/i.test(path)) {
        skipped.push({
          path,
          reason: "it is not valid JSON, so plugins in it may have been missed",
        });
      }
      return { json: recordOf(value), text };
    } catch (error) {
      skipped.push({ path, reason: expected(error).message.replace(/\.$/, "") });
      return { json: {}, text: "" };
    }
  };
}

/** The entries that concern `within`, with their folders as paths in the source. */
function readMarketplace(
  source: FileSource,
  { folder: root, file, within }: { folder: string; file: string; within: string },
  open: Open,
  { remote, skipped }: PluginSearch,
): Listed[] {
  const { json, text } = open(file);
  const isAsked = isWithin(within, root);
  const entries = entriesOf(json);
  const elsewhere = entries.filter(({ folder }) => folder === null);
  if (isAsked && elsewhere.length > 0) remote.push({ file, entries: elsewhere });

  let offset = Math.max(0, text.indexOf('"plugins"'));
  return entries.flatMap((entry): Listed[] => {
    offset = Math.max(offset, text.indexOf(JSON.stringify(entry.name), offset + 1));
    const line = entry.declared ? text.slice(0, offset).split("\n").length : 1;
    const listed = { ...entry, listedAt: { file, line }, isAtRoot: entry.folder === "" };
    if (entry.folder === null) return isAsked && runsSomething(entry) ? [listed] : [];

    const path = below(root, entry.folder);
    const found = resolvePath(source, path);
    if ("problem" in found || found.kind !== "folder") {
      const reason = `${file} lists ${entry.name} there, and the source has no such folder`;
      if (isAsked) skipped.push({ path, reason });
      return [];
    }
    const isNear = isWithin(within, found.path) || isWithin(found.path, within);
    return isNear ? [{ ...listed, folder: found.path }] : [];
  });
}

/** Paths in a remote entry lead to files that are not here. Definitions and commands are. */
function runsSomething({ declared }: MarketplaceEntry): boolean {
  const { name, headersHelper, ...rest } = declared ?? {};
  const isInline = (value: unknown): boolean => typeof value === "object";
  return headersHelper !== undefined || Object.values(rest).flat().some(isInline);
}

/** One for each different thing that marketplaces declare for the folder. */
function pluginsAt(
  source: FileSource,
  candidate: Candidate,
  entries: readonly Listed[],
  open: Open,
): FoundPlugin[] {
  const { folder, isSkill } = candidate;
  const manifests = [...candidate.manifests].flatMap(([name, file]) => {
    const { json } = open(file);
    const counts =
      name !== BARE_MANIFEST || entries.length > 0 || isForAgents(source, candidate, json);
    return counts ? [json] : [];
  });
  if (manifests.length + entries.length === 0 && !looksLikePlugin(candidate)) return [];

  const stated = (key: string): string | undefined =>
    manifests.flatMap((json) => textOf(json[key]) ?? [])[0];
  const distinct = new Map(entries.toReversed().map((one) => [JSON.stringify(one.declared), one]));
  return (entries.length > 0 ? [...distinct.values()].reverse() : [undefined]).map((entry) => {
    const fallback = entry?.name ?? (posix.basename(folder) || source.name);
    const name = entry?.declared ? fallback : (stated("name") ?? fallback);
    const declared = entry?.declared ?? (passesForPlainSkill(candidate) ? { name } : null);
    // Plugins that share their marketplace's root would otherwise each have all of its skills.
    const isChoice = entry?.isAtRoot && declared?.skills !== undefined;
    const listed = skillPathsIn(isChoice ? [declared] : [...manifests, declared ?? {}]);
    const paths = isChoice ? listed : ["skills", ...listed];
    return {
      name,
      version: stated("version") ?? entry?.version ?? null,
      license: stated("license"),
      folder,
      declared,
      listedAt: entry?.listedAt ?? null,
      shelves: isSkill ? [folder] : shelvesOf(source, folder, paths),
      absentSkills: listed.filter((path) => shelvesOf(source, folder, [path]).length === 0),
      isSkill,
    };
  });
}

/** Vetting takes a skill for a plugin only by a client's manifest, so this one needs a unit of its own. */
function passesForPlainSkill({ isSkill, manifests, usual }: Candidate): boolean {
  if (!isSkill || [...manifests.keys()].some((name) => name !== BARE_MANIFEST)) return false;
  return manifests.size > 0 || usual.some((path) => path !== "agents" && path !== "rules");
}

function isForAgents(
  source: FileSource,
  { folder, usual, isSkill }: Candidate,
  manifest: Json,
): boolean {
  if (/agent-plugins/.test(textOf(manifest.$schema) ?? "")) return true;
  if (isSkill) return Object.values(CONFIGS).some(([key]) => key in manifest);
  const hasParts = usual.length > 0 || source.kindOf(below(folder, "skills")) !== null;
  return hasParts || [...COMPONENT_KEYS, "skills"].some((key) => key in manifest);
}

function skillPathsIn(manifests: readonly Json[]): string[] {
  const values = manifests.flatMap(sectionsOf).flatMap(({ skills }) => [skills].flat());
  return [...new Set(values.flatMap((value) => textOf(value) ?? []))];
}

function shelvesOf(source: FileSource, folder: string, paths: readonly string[]): string[] {
  const followed = (path: string): string[] => {
    const found = resolvePath(source, path);
    return "kind" in found && found.kind === "folder" ? [found.path] : [];
  };
  const shelves = paths
    .flatMap((text) => declaredPath(text) ?? [])
    .flatMap((path) => followed(below(folder, path)));
  const linked = shelves.flatMap((shelf) =>
    listOrNone(source, shelf).flatMap(({ name, kind }) =>
      kind === "link" ? followed(below(shelf, name)) : [],
    ),
  );
  return [...new Set([...shelves, ...linked])];
}
