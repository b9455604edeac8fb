import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { compareText, isRecord } from "@skillberth/schema";
import { contains, type Scope, type Workspace } from "@skillberth/workspace";
import { expandFolder, typedPath } from "../harness/paths.js";
import { readSettings, type Settings, section, texts } from "../settings.js";
import { realOrSame, type Skipped } from "../walk.js";
import { claudeSettings } from "./claude-settings.js";

export interface Plugin {
  /** `name@marketplace`. */
  key: string;
  path: string;
  scope: Scope["kind"];
  /** The commit that it was installed from. */
  commit: string | undefined;
  /** Each is a skill, or a folder of skills. */
  folders: string[];
  /** Why Claude Code leaves it out here, or null. */
  disabled: string | null;
  /** Its entry in its marketplace's catalogue. */
  listing: Settings;
  /** Where that marketplace is from. */
  marketplace: Settings;
  /** The files that say all this. */
  records: string[];
}

/** The plugins in Claude Code's registry, by key. Its cache is never searched: old versions lie there. */
export function claudePlugins(workspace: Workspace, skipped: Skipped[]): Plugin[] {
  const moved = workspace.env.CLAUDE_CODE_PLUGIN_CACHE_DIR;
  const home = moved
    ? typedPath(moved, workspace)
    : expandFolder("$CLAUDE_CONFIG_DIR/plugins", workspace);
  const registry = join(home, "installed_plugins.json");
  const entries = Object.entries(section(readSettings(registry, skipped).plugins));
  if (entries.length === 0) return [];

  const setting = claudeSettings(workspace, skipped).entry;
  const listingOf = marketplaceListings(home, skipped);
  const isHere = ({ projectPath }: Settings): boolean =>
    typeof projectPath === "string" && realOrSame(projectPath) === workspace.project?.root;
  const isLocal = ({ scope }: Settings): boolean => scope === "project" || scope === "local";

  return entries
    .sort(([left], [right]) => compareText(left, right))
    .flatMap(([key, value]): Plugin[] => {
      // Version 1 of the registry has one object where version 2 has a list.
      const installs = [value].flat().filter(isRecord);
      const usable =
        installs.find((install) => isLocal(install) && isHere(install)) ??
        installs.find((install) => !isLocal(install));
      const install = usable ?? installs[0] ?? {};
      const { installPath: folder } = install;
      if (typeof folder !== "string" || !isAbsolute(folder) || !existsSync(folder)) {
        const reason = `the plugin ${key} is not at its installPath, or that is not absolute`;
        if (usable) skipped.push({ path: registry, reason });
        return [];
      }

      const manifest = readSettings(join(folder, ".claude-plugin", "plugin.json"), skipped);
      const listed = listingOf(key, folder);
      const { listing } = listed;
      const choice = setting("enabledPlugins", key);
      let disabled: string | null = null;
      if (!usable) disabled = `it is installed only for ${String(install.projectPath)}`;
      else if (choice?.value === false) disabled = `enabledPlugins in ${choice.file} turns it off`;
      else if (!choice && (listing.defaultEnabled ?? manifest.defaultEnabled) === false) {
        disabled = "it is off by default, and no enabledPlugins setting turns it on";
      }
      const folders = skillFolders(folder, manifest, listing, skipped);
      const scope = usable && isLocal(usable) ? "project" : "user";
      const [commit] = texts(install.gitCommitSha);
      return [{ key, path: folder, scope, commit, folders, disabled, ...listed }];
    });
}

/** Finds a plugin's entry in its marketplace's catalogue, reading each catalogue once. */
function marketplaceListings(
  home: string,
  skipped: Skipped[],
): (key: string, installPath: string) => Pick<Plugin, "listing" | "marketplace" | "records"> {
  const known = readSettings(join(home, "known_marketplaces.json"), skipped);
  const catalogues = new Map<string, Settings>();
  return (key, installPath) => {
    const [name, marketplace = ""] = key.split(/@(?=[^@]*$)/);
    const file = [
      ...texts(section(known[marketplace]).installLocation),
      join(home, "marketplaces", marketplace),
      installPath,
    ]
      .map((folder) => join(folder, ".claude-plugin", "marketplace.json"))
      .find((path) => existsSync(path));
    const source = section(section(known[marketplace]).source);
    if (file === undefined) return { listing: {}, marketplace: source, records: [] };
    if (!catalogues.has(file)) catalogues.set(file, readSettings(file, skipped));
    const listings = [catalogues.get(file)?.plugins].flat().map(section);
    const listing = listings.find((one) => one.name === name) ?? {};
    return { listing, marketplace: source, records: [file] };
  };
}

function skillFolders(
  folder: string,
  manifest: Settings,
  listing: Settings,
  skipped: Skipped[],
): string[] {
  const declaredIn = ({ skills }: Settings): string[] =>
    texts(skills).flatMap((declared) => {
      const path = resolve(folder, declared);
      if (!existsSync(path))
        skipped.push({ path, reason: "its plugin lists it, but it is missing" });
      else if (contains(realOrSame(folder), realOrSame(path))) return path;
      else skipped.push({ path, reason: "its plugin lists it, but it lies outside the plugin" });
      return [];
    });

  const listed = declaredIn(listing);
  // Plugins that share the marketplace's root would otherwise each get all of its skills.
  if (listed.length > 0 && (listing.source === "./" || listing.source === ".")) return listed;
  const declared = [...(listing.strict === false ? [] : declaredIn(manifest)), ...listed];
  const usual = join(folder, "skills");
  const lone = declared.length === 0 && !existsSync(usual) && existsSync(join(folder, "SKILL.md"));
  return lone ? [folder] : [usual, ...declared];
}
