// What a plugin brings besides skills, whether it lies in the usual place, inline, or at a named path.
import { posix } from "node:path";
import { decodeText, isRecord } from "@skillberth/schema";
import { below, isWithin } from "../paths.js";
import type { SkillTree } from "../tree.js";
import {
  CONFIGS,
  type ComponentKind,
  type ConfigKind,
  declaredPath,
  FOLDERS,
  MANIFESTS,
  PLUGIN_ENTRY_FILE,
  sectionsOf,
} from "./places.js";
import { type Json, parseJson, type Reading, readAtOnce, recordOf, textOf } from "./reading.js";

export interface PluginComponent {
  kind: ComponentKind;
  /** A hook's event, a setting's key, else what the agent calls it. */
  name: string;
  /** Within the plugin. */
  file: string;
}

export interface PluginLayout {
  /** `value` is its definition, where that is JSON and not a file of its own. */
  components: (PluginComponent & { value?: unknown })[];
  /** The manifests and the other JSON files that an agent acts on. */
  configs: Map<string, { value: unknown; faulty: boolean; isManifest: boolean }>;
  /** What a manifest names, as written, that cannot be read: it is missing, elsewhere or packed. */
  absent: PluginComponent[];
}

/** Agent Plugins keep a client's extras in a folder such as `com.openai`. */
const CLIENT_FOLDER = /^[a-z][a-z\d-]*(?:\.[a-z\d-]+)+(?=\/)/;
const PACKED_SERVER = /\.(?:mcpb|dxt)$/i;
const NO_EVENT = ["$schema", "description", "version"];

export function layoutOf({ files }: SkillTree): PluginLayout {
  const bytes = new Map(files.map((file) => [file.path, file.bytes]));
  return readAtOnce(readLayout([...bytes.keys()], (path) => bytes.get(path) as Buffer));
}

export function* readLayout(
  paths: readonly string[],
  read: (path: string) => Uint8Array,
): Reading<PluginLayout> {
  const layout: PluginLayout = { components: [], configs: new Map(), absent: [] };
  // Letter case plays no part on macOS and Windows.
  const spellings = new Map(paths.map((path) => [path.toLowerCase(), path]));
  const fileAt = (path: string): string[] => [spellings.get(path.toLowerCase()) ?? []].flat();
  const filesBelow = (folder: string): string[] =>
    paths.filter((path) => isWithin(folder.toLowerCase(), path.toLowerCase()));
  const open = (file: string, isManifest: boolean): unknown => {
    if (!layout.configs.has(file))
      layout.configs.set(file, { ...parseJson(decodeText(read(file)).text), isManifest });
    return layout.configs.get(file)?.value;
  };

  const add = (components: PluginLayout["components"]): void => {
    for (const component of components) layout.components.push(component);
  };

  const manifests = [...MANIFESTS, PLUGIN_ENTRY_FILE].flatMap(fileAt);
  yield manifests;
  const sections = manifests.flatMap((file) =>
    sectionsOf(recordOf(open(file, true))).map((json) => ({ file, json })),
  );
  const bases = new Set(["", ...paths.flatMap((path) => CLIENT_FOLDER.exec(path) ?? [])]);

  /** Takes what is inline, and gives the files that hold the rest. */
  const gather = (kind: ComponentKind, slot: readonly string[], find: typeof fileAt): string[] => {
    const [key = "", ...usual] = slot;
    const files = [...bases].flatMap((base) => usual.flatMap((path) => find(below(base, path))));
    for (const { file, json } of sections) {
      const { named, inline } = declaredIn(json, key);
      add(inline.flatMap((value) => componentsIn(kind, value, file)));
      for (const name of named) {
        const path = PACKED_SERVER.test(name) ? null : declaredPath(name);
        const found = path === null ? [] : find(path);
        if (found.length === 0) layout.absent.push({ kind, name, file });
        files.push(...found);
      }
    }
    return [...new Set(files)];
  };

  const configs = Object.entries(CONFIGS).flatMap(([kind, slot]) =>
    gather(kind as ConfigKind, slot, fileAt).map((file) => ({ kind: kind as ConfigKind, file })),
  );
  yield configs.map(({ file }) => file);
  for (const { kind, file } of configs) {
    add(componentsIn(kind, open(file, false), file));
  }
  for (const [kind, slot] of Object.entries(FOLDERS) as [ComponentKind, readonly string[]][]) {
    const files = gather(kind, slot, filesBelow).filter((file) => isComponentFile(kind, file));
    add(files.map((file) => ({ kind, name: nameOf(kind, file), file })));
  }
  return layout;
}

/** A key holds a path, a definition, or a list of either. */
function declaredIn(section: Json, key: string): { named: string[]; inline: Json[] } {
  const values = [section[key]].flat();
  const named = values.flatMap((value) => textOf(value) ?? []);
  const inline = values.filter(isRecord);
  // As a map, `extensions` holds the clients' sections.
  if (key === "extensions") return { named, inline: [] };
  if (key !== "commands") return { named, inline };
  const commands = inline.flatMap((map) => Object.entries(map));
  return {
    named: [...named, ...commands.flatMap(([, one]) => textOf(recordOf(one).source) ?? [])],
    inline: commands
      .filter(([, one]) => recordOf(one).content)
      .map(([name, one]) => ({ [name]: one })),
  };
}

function componentsIn(
  kind: ComponentKind,
  definition: unknown,
  file: string,
): PluginLayout["components"] {
  return membersOf(kind, definition).map(([name, value]) => ({ kind, name, file, value }));
}

/** The key around the members is optional in most of these files. */
function membersOf(kind: ComponentKind, definition: unknown): [string, unknown][] {
  const json = recordOf(definition);
  if (kind === "monitor") {
    const monitors = [json.monitors ?? definition].flat().filter(isRecord);
    return monitors.map((monitor) => [textOf(monitor.name) ?? "unnamed", monitor]);
  }
  const wrappers = kind === "mcp-server" ? ["mcpServers", "servers"] : [slotOf(kind)[0]];
  const members = Object.entries(json).flatMap(([key, value]): [string, unknown][] => {
    const isWrapper = wrappers.includes(key) && isRecord(value) && !textOf(value.command);
    return isWrapper ? Object.entries(value) : [[key, value]];
  });
  return members.filter(([key, value]) => typeof value === "object" || !NO_EVENT.includes(key));
}

function slotOf(kind: ComponentKind): readonly string[] {
  return { ...CONFIGS, ...FOLDERS }[kind];
}

function isComponentFile(kind: ComponentKind, file: string): boolean {
  if (kind === "program") return !/(?:^|\/)(?:\.gitkeep|readme\.md)$/i.test(file);
  const isCode = kind === "workflow" || kind === "extension";
  return (isCode ? /\.[cm]?[jt]s$/i : /\.(?:mdc?|markdown|txt|toml)$/i).test(file);
}

function nameOf(kind: ComponentKind, file: string): string {
  const name = posix.basename(file);
  return kind === "program" ? name : name.replace(/(?:\.agent)?\.\w+$/, "");
}
