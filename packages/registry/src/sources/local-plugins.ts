// A folder is often named from inside a plugin or a marketplace, which then has a say in what it is.
import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import {
  below,
  type FoundPlugin,
  folderSource,
  isWithin,
  PLUGIN_MARKS,
  pluginAtRoot,
} from "@skillberth/bundle";
import { installedPlugins } from "@skillberth/discover";
import { portableRelative, realPath, type Workspace } from "@skillberth/workspace";
import {
  listPlugins,
  offerPlugin,
  type PluginSource,
  type SourcePlugin,
  type SourcePlugins,
  searchPlugins,
} from "./plugins.js";

export async function listFolderPlugins(
  source: PluginSource,
  within: string,
  workspace: Workspace,
): Promise<SourcePlugins> {
  const root = source.origin.id;
  // The same digest as `audit` gives it, which takes its entry in the agent's copy of the marketplace.
  const installed = installedPlugins(workspace, []).filter(({ path }) => realPath(path) === root);
  if (installed.length > 0) {
    const found = installed.map(({ entry }) => pluginAtRoot(source.files, entry));
    return { plugins: found.map((plugin) => offerPlugin(source, plugin, within)), skipped: [] };
  }

  const top = topOf(root, workspace.home);
  if (top === root) return listPlugins(source, within);
  const prefix = portableRelative(top, root);
  const origin = { ...source.origin, id: top, location: top };
  const outer = { ...source, files: folderSource(top), origin };
  const { found, ...rest } = await searchPlugins(outer, below(prefix, within));

  const offer = (plugin: FoundPlugin): SourcePlugin => {
    const offered = offerPlugin(outer, plugin, below(prefix, within));
    const holds = (path: string): boolean => offered.holds(below(prefix, path));
    if (plugin.folder === null || !isWithin(prefix, plugin.folder)) return { ...offered, holds };
    // Its own links must not reach above the folder that was named.
    const folder = posix.relative(`/${prefix}`, `/${plugin.folder}`);
    return {
      ...offerPlugin(source, { ...plugin, folder }, within),
      holds,
      listedAt: offered.listedAt,
    };
  };
  return { plugins: found.map(offer), ...rest };
}

/** The outermost folder that may be a plugin or a marketplace, within the repository and below home. */
function topOf(root: string, home: string): string {
  const end = realPath(home);
  let top = root;
  for (let folder = root; !existsSync(join(folder, ".git")); ) {
    const above = dirname(folder);
    if (above === folder || above === end) break;
    folder = above;
    if (PLUGIN_MARKS.some((mark) => existsSync(join(above, mark)))) top = above;
  }
  return top;
}
