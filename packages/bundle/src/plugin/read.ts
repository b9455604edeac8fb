// A plugin's own tree: its folder without the skills and other plugins in it, which are units of
// their own. So an edit to a skill neither voids the plugin's review nor lifts its ban.
import { formatDocument } from "@skillberth/schema";
import { below, isWithin } from "../paths.js";
import { resolvePath } from "../source/links.js";
import { readTree, selectFiles, type TreeOptions } from "../source/read-tree.js";
import type { FileSource } from "../source/source.js";
import { createFile, createTree, type SkillFile, type SkillTree } from "../tree.js";
import type { FoundPlugin } from "./find.js";
import { layoutOf, type PluginComponent, type PluginLayout, readLayout } from "./layout.js";
import { BARE_MANIFEST, MANIFESTS, PLUGIN_ENTRY_FILE, USUAL_PATHS } from "./places.js";
import { foldersRunBy } from "./reach.js";
import type { Reading } from "./reading.js";
import { candidateAt, holdsSkill, listOrNone } from "./search.js";

export interface LoadedPlugin {
  tree: SkillTree;
  components: PluginComponent[];
  /** The skills and other plugins in its folder that `tree` leaves out. */
  apart: string[];
}

export interface PluginOutline {
  components: PluginComponent[];
  /** Its own files, components or not. */
  files: string[];
}

type Place = Pick<FoundPlugin, "name" | "folder" | "declared" | "isSkill">;

/** Agents write the first three into what they install. The last holds the plugin's own reviews. */
const BOOKKEEPING = [".in_use", ".orphaned_at", ".gemini-extension-install.json", ".skillberth"];
const LOOKED_AT = [...MANIFESTS, ...USUAL_PATHS];

/** A folder that is set apart is taken in after all if what the plugin runs unasked names it. */
export function* readPlugin(
  source: FileSource,
  plugin: Place,
  { limits }: TreeOptions,
): Reading<LoadedPlugin> {
  const taken = new Set<string>();
  for (;;) {
    const { apart, options } = setApart(source, plugin, taken, limits);
    let tree = createTree([]);
    if (plugin.folder !== null) {
      yield selectFiles(source, plugin.folder, options).files.map(({ from }) => from);
      tree = readTree(source, plugin.folder, options);
    }
    const entry = entryFileOf(plugin, tree.files.length);
    if (entry) tree = { ...tree, ...createTree([...tree.files, entry], tree.omitted) };

    const layout = layoutOf(tree);
    const named = foldersRunBy(tree, layout, [...apart]);
    if (named.length === 0) {
      const units = [...apart].filter((path) => !BOOKKEEPING.includes(path)).sort();
      const kept = BOOKKEEPING.filter((path) => apart.has(path));
      const omitted = [
        ...tree.omitted,
        ...kept.map((path) => ({ path, reason: "cache" as const })),
      ];
      return { tree: { ...tree, omitted }, components: componentsOf(layout), apart: units };
    }
    for (const path of named) taken.add(path);
  }
}

/** What a plugin brings, from its manifests and settings alone. */
export function* outlinePlugin(
  source: FileSource,
  plugin: Place,
  { limits }: TreeOptions,
): Reading<PluginOutline> {
  const { options } = setApart(source, plugin, new Set(), limits);
  const selected = plugin.folder === null ? [] : selectFiles(source, plugin.folder, options).files;
  const places = new Map(selected.map(({ path, from }) => [path, from]));
  const entry = entryFileOf(plugin, places.size);
  const files = [...places.keys()];
  const reading = readLayout([...files, ...(entry ? [entry.path] : [])], (path) =>
    path === entry?.path ? entry.bytes : source.read(places.get(path) as string),
  );
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return { components: componentsOf(step.value), files };
    yield step.value.flatMap((path) => places.get(path) ?? []);
  }
}

/** With no file of its own, its name keeps it from sharing a digest with every other such plugin. */
function entryFileOf({ name, declared }: Place, files: number): SkillFile | null {
  const entry = declared ?? (files === 0 ? { name } : null);
  return entry && createFile(PLUGIN_ENTRY_FILE, formatDocument(entry));
}

export function componentsOf({ components }: PluginLayout): PluginComponent[] {
  const facts = components.map(({ kind, name, file }) => ({ kind, name, file }));
  return [...new Map(facts.map((one) => [JSON.stringify(one), one])).values()];
}

/** Options that pass over what is not the plugin's own, and note it in `apart`. */
function setApart(
  source: FileSource,
  { folder, isSkill }: Place,
  taken: ReadonlySet<string>,
  limits: TreeOptions["limits"],
): { apart: Set<string>; options: TreeOptions } {
  const apart = new Set<string>();
  const isApart = (path: string, isFolder: boolean): boolean => {
    if (isSkill || [...taken].some((other) => isWithin(other, path))) return false;
    if (BOOKKEEPING.includes(path)) return true;
    // A SKILL.md in `hooks/` or `bin/` must not take those out of the plugin.
    const folded = path.toLowerCase();
    if (!isFolder || LOOKED_AT.some((one) => isWithin(folded, one) || isWithin(one, folded))) {
      return false;
    }
    return isUnit(source, below(folder ?? "", path));
  };
  const exclude = (path: string, isFolder: boolean): boolean =>
    isApart(path, isFolder) && Boolean(apart.add(path));
  return { apart, options: { limits, exclude, outsideLinks: "omit" } };
}

function isUnit(source: FileSource, path: string): boolean {
  const found = resolvePath(source, path);
  if ("problem" in found) return false;
  const entries = listOrNone(source, found.path);
  if (holdsSkill(entries)) return true;
  const { manifests } = candidateAt(source, found.path, entries);
  return [...manifests.keys()].some((name) => name !== BARE_MANIFEST);
}
