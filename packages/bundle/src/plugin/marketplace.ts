import { compareText, isRecord } from "@skillberth/schema";
import { below } from "../paths.js";
import { COMPONENT_KEYS, declaredPath } from "./places.js";
import { type Json, recordOf, textOf } from "./reading.js";

/** One plugin of a marketplace. */
export interface MarketplaceEntry {
  name: string;
  version: string | null;
  /** Where it lies, from the marketplace's root. Null when that is in another source. */
  folder: string | null;
  /** What the entry itself adds to the plugin, in a fixed order. Null when that is nothing. */
  declared: Json | null;
  /** The whole entry, as written. */
  written: Json;
}

const DECLARING = [...COMPONENT_KEYS, "experimental", "headersHelper", "skills"].sort(compareText);

export function entriesOf(marketplace: unknown): MarketplaceEntry[] {
  const { plugins, metadata } = recordOf(marketplace);
  const shelf = textOf(recordOf(metadata).pluginRoot);
  return [plugins]
    .flat()
    .filter(isRecord)
    .map((entry) => readMarketplaceEntry(entry, shelf));
}

export function readMarketplaceEntry(entry: Json, shelf: string | null = null): MarketplaceEntry {
  const name = textOf(entry.name) ?? "unnamed";
  const source = recordOf(entry.source);
  const keys = DECLARING.filter((key) => entry[key] !== undefined);
  // Such a source is a command that the agent runs to get the plugin.
  if (source.command ?? source.headersHelper) keys.push("source");
  const declared = Object.fromEntries(keys.map((key) => [key, entry[key]]));
  return {
    name,
    version: textOf(entry.version),
    folder: folderOf(textOf(source.source === "local" ? source.path : entry.source), shelf),
    declared: keys.length > 0 ? { name, ...declared } : null,
    written: entry,
  };
}

function folderOf(source: string | null, shelf: string | null): string | null {
  const path = source === null ? null : declaredPath(source);
  if (path === null || shelf === null || /^\.(?:[/\\]|$)/.test(source ?? "")) return path;
  return declaredPath(below(shelf, path));
}
