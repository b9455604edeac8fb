// Tells the rules what each file of a plugin is for. Its code is then read like any skill's.
import { entryFileOf, layoutOf, type PluginLayout, type SkillTree } from "@skillberth/bundle";
import { isRecord } from "@skillberth/schema";
import { contact } from "../flow/effects.js";
import { hostsIn } from "../flow/hosts.js";
import type { Scan } from "../scan/scan.js";
import { locate, readSettings } from "../skill/automatic.js";
import { readComponent, runsInBackground } from "./components.js";

/** Returns whether the file is one of the plugin's manifests or settings, and needs no other reader. */
export type PluginReader = (scan: Scan) => boolean;

/** A skill's `bin/` and `agents/` mean nothing to an agent, unless a manifest makes it a plugin. */
const MAKES_A_PLUGIN =
  /^(?:\.(?:\w+-|github\/)?plugin\/plugin|gemini-extension|\.marketplace-entry)\.json$/i;
const FROM_PLUGIN_ROOT =
  /\$\{?(?:\w*PLUGIN_ROOT|extensionPath)\}?(?:\\?")?\/([\w./@+-]+)(?=[\s"'\\;&|)]|$)/g;

export function pluginReaderFor(tree: SkillTree): PluginReader {
  const isSkill = entryFileOf(tree) !== undefined;
  if (isSkill && !tree.files.some(({ path }) => MAKES_A_PLUGIN.test(path))) return () => false;
  const { components, configs, absent } = layoutOf(tree);

  return (scan) => {
    const { path } = scan.file;
    for (const component of components.filter(({ file }) => file === path)) {
      readComponent(scan, component);
      flagAbsentFiles(scan, component, tree);
    }
    for (const part of absent.filter(({ file }) => file === path)) flagAbsentPart(scan, part);

    const config = configs.get(path);
    if (!config) return false;
    if (config.faulty) scan.flag("unreadable-config", { from: 0, to: 0 });
    if (config.isManifest && isRecord(config.value)) readManifest(scan, config.value, isSkill);
    return !config.faulty;
  };
}

function readManifest(scan: Scan, manifest: Record<string, unknown>, isSkill: boolean): void {
  // These two are components, wherever they lie.
  const { name, source, hooks, mcpServers, ...rest } = manifest;
  readSettings(scan, rest);
  if (isSkill) {
    scan.can("automatic", `plugin: ${typeof name === "string" ? name : scan.file.path}`, 0);
    scan.flag("embedded-plugin", locate(scan, "name"));
  }
  const { command, headersHelper = manifest.headersHelper } = isRecord(source) ? source : {};
  runsInBackground(scan, "the command that fetches the plugin", { command });
  runsInBackground(scan, "header helper", { command: headersHelper });
}

function flagAbsentPart(scan: Scan, { kind, name }: PluginLayout["absent"][number]): void {
  const extent = locate(scan, name);
  const runs = /hook|server|monitor|setting|extension/.test(kind);
  if (runs) scan.can("automatic", `${kind} from ${name}`, extent.from);
  contact(scan, extent, hostsIn(name));
  const message = `Lists ${name} among its ${kind}s, and that could not be read as part of the plugin.`;
  scan.flag("absent-part", extent, { message, mention: !runs && !/^(?:\.\.|\/|\w+:)/.test(name) });
}

/** What is built, installed or linked later is covered by no digest. */
function flagAbsentFiles(
  scan: Scan,
  { value }: PluginLayout["components"][number],
  { files }: SkillTree,
): void {
  for (const [, typed = ""] of JSON.stringify(value ?? "").matchAll(FROM_PLUGIN_ROOT)) {
    const named = `${typed.replace(/^(?:\.\/)+|\/+$/g, "")}/`;
    if (named === "./" || files.some(({ path }) => `${path}/`.startsWith(named))) continue;
    const message = `Uses ${typed}, which is not among the plugin's files, and was not read.`;
    scan.flag("absent-part", locate(scan, typed), { message, outright: true });
  }
}
