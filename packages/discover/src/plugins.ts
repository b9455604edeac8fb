// The plugins that agents have installed.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type MarketplaceEntry, PLUGIN_MARKS, readMarketplaceEntry } from "@skillberth/bundle";
import { compareText, isMissing } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import { claudePlugins } from "./agents/claude-plugins.js";
import { expandFolder } from "./harness/paths.js";
import { readSettings, type Settings, section, texts } from "./settings.js";
import { causeOf, list, type Skipped } from "./walk.js";

export interface InstalledPlugin {
  /** `name@marketplace`, or the name where it came from none. */
  key: string;
  /** The agent that installed it. */
  agent: string;
  path: string;
  scope: Scope["kind"];
  /** Why the agent leaves it out here. Null when it does not, or when that is not known. */
  disabled: string | null;
  /** Its entry in the agent's copy of the marketplace, which may add to what it runs. */
  entry: MarketplaceEntry;
  /** Where the agent says that it came from: a spelling of a source, and the folder within. */
  claimed: { source: string; path: string } | null;
  /** The commit that the agent says it installed. */
  commit?: string;
  /** The files outside it that `entry` was read from. */
  records: string[];
}

/** Below each lies `marketplace/name/version`, or as much of that as `depth` says; at 1, the name. */
const CACHES = [
  { agent: "codex", folder: "$CODEX_HOME/plugins/cache", depth: 3 },
  { agent: "github-copilot", folder: "$COPILOT_HOME/installed-plugins", depth: 2 },
  { agent: "cursor", folder: "~/.cursor/plugins/cache", depth: 3 },
  { agent: "cursor", folder: "~/.cursor/plugins/local", depth: 1 },
  { agent: "gemini-cli", folder: "~/.gemini/extensions", depth: 1 },
];

export function installedPlugins(workspace: Workspace, skipped: Skipped[]): InstalledPlugin[] {
  const ofClaude = claudePlugins(workspace, skipped).map((plugin): InstalledPlugin => {
    const { key, path, scope, disabled, listing, marketplace, commit, records } = plugin;
    const entry = readMarketplaceEntry({ name: key.replace(/@[^@]*$/, ""), ...listing });
    const claimed =
      entry.folder === null
        ? claimOf(section(listing.source))
        : claimOf({ ...marketplace, folder: entry.folder });
    return { key, agent: "claude-code", path, scope, disabled, entry, claimed, commit, records };
  });
  const ofOthers = CACHES.flatMap(({ agent, folder, depth }) => {
    const cache = expandFolder(folder, workspace);
    return trailsBelow(cache, depth, skipped).map((trail): InstalledPlugin => {
      const name = trail[1] ?? trail[0];
      const entry = readMarketplaceEntry({ name });
      const key = trail.length > 1 ? `${name}@${trail[0]}` : entry.name;
      const path = join(cache, ...trail);
      const place =
        agent === "gemini-cli" ? extensionAt(path, skipped) : { path, claimed: null, records: [] };
      return { key, agent, scope: "user", disabled: null, entry, ...place };
    });
  });
  return [...ofClaude, ...ofOthers];
}

/** Of a linked extension, Gemini CLI keeps only a record of where it lies. */
function extensionAt(
  folder: string,
  skipped: Skipped[],
): Pick<InstalledPlugin, "path" | "claimed" | "records"> {
  const record = join(folder, ".gemini-extension-install.json");
  const settings = readSettings(record, skipped);
  const [source] = texts(settings.source);
  if (source === undefined) return { path: folder, claimed: null, records: [record] };
  const path = settings.type === "link" ? resolve(folder, source) : folder;
  return { path, claimed: { source, path: "" }, records: [record] };
}

/** Claude Code spells a marketplace's source and a remote entry's alike. */
function claimOf(spelling: Settings): InstalledPlugin["claimed"] {
  const { source: kind, repo, url, path, folder } = spelling;
  const [within = ""] = texts(kind === "git-subdir" ? path : folder);
  const [source] = [
    ...texts(repo).map((name) => `github:${name}`),
    ...texts(spelling.package).map((name) => `npm:${name}`),
    ...texts(kind === "directory" ? path : url),
  ];
  return source === undefined ? null : { source, path: within.replace(/^\.\/|\/$/g, "") };
}

/** The names that lead to each plugin. One with a manifest may lie higher than is usual. */
function trailsBelow(folder: string, depth: number, skipped: Skipped[]): string[][] {
  const entries = list(folder);
  if (entries instanceof Error) {
    if (!isMissing(entries))
      skipped.push({ path: folder, reason: `it cannot be listed (${causeOf(entries)})` });
    return [];
  }
  return entries
    .filter((entry) => !entry.isFile() && !entry.name.startsWith("."))
    .map(({ name }) => name)
    .sort(compareText)
    .flatMap((name) => {
      const path = join(folder, name);
      if (depth === 1 || PLUGIN_MARKS.some((mark) => existsSync(join(path, mark)))) return [[name]];
      return trailsBelow(path, depth - 1, skipped).map((trail) => [name, ...trail]);
    });
}
