// Goes through every folder that any agent would load or a library holds.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import {
  discoverSkills,
  type HarnessView,
  isLoadable,
  type Skipped,
  viewOf,
} from "@skillberth/discover";
import type { Workspace } from "@skillberth/workspace";
import { type Account, openAccount } from "./account.js";
import { agentsInUse } from "./agents.js";
import { type Folder, folderAt } from "./folders.js";

export interface SurveyedFolder extends Folder {
  /** The folder's name, or the one file's without `.md`. */
  name: string;
  /** The agents in use that would load it. */
  agents: string[];
  /** It lies in a library, and no agent in use reads it there. */
  isShelved: boolean;
}

export interface Survey {
  /** A skill comes before those inside it. */
  folders: SurveyedFolder[];
  /** Paths that could not be searched. */
  skipped: Skipped[];
}

/** It reads headers only. `account.standingOf` then gives the rest for each folder. */
export async function survey(account: Account): Promise<Survey> {
  const { workspace } = account;
  const discovery = discoverSkills(workspace, { everywhere: true });
  const views = agentsInUse(workspace).map((agent) => viewOf(agent, workspace, discovery));
  const seenBy = agentsByEntry(await Promise.all(views));

  const folders = new Map<string, SurveyedFolder>();
  const add = (folder: Folder, agents: string[]): void => {
    const path = account.placeOf(folder.path);
    const all = [...new Set([...(folders.get(path)?.agents ?? []), ...agents])];
    const isShelved = all.length === 0 && account.isInLibrary(path);
    const first = folders.get(path) ?? folder;
    folders.set(path, { ...first, name: basename(path, ".md"), agents: all, isShelved });
  };
  for (const skill of discovery.skills) {
    add(folderAt(skill, discovery.roots), seenBy.get(skill.entry) ?? []);
  }
  // Discovery searches only Claude Code's plugins.
  for (const plugin of account.plugins(({ agent }) => agent !== "claude-code")) {
    const { key, agent, scope, disabled } = plugin.installed;
    const root = { path: plugin.path, kind: "plugin", scope, plugin: key, disabled } as const;
    for (const path of plugin.skills()) add({ path, scope, root }, [agent]);
  }
  for (const folder of account.foldersBesides([...folders.values()])) {
    folders.set(folder.path, {
      ...folder,
      name: basename(folder.path),
      agents: [],
      isShelved: false,
    });
  }
  return { folders: [...folders.values()], skipped: discovery.skipped };
}

/** For each entry file, the agents that would load it. */
export function agentsByEntry(views: readonly HarnessView[]): Map<string, string[]> {
  const seenBy = new Map<string, string[]>();
  for (const { agent, sightings } of views) {
    for (const { path } of sightings.filter(isLoadable)) {
      seenBy.set(path, [...(seenBy.get(path) ?? []), agent]);
    }
  }
  return seenBy;
}

/** The folders that agents can reach. It needs no policy, so a ban can be made while that is broken. */
export async function foldersInUse(workspace: Workspace): Promise<SurveyedFolder[]> {
  const account = await openAccount(workspace, { offline: true, dryRun: true });
  const { folders } = await survey(account);
  return folders
    .filter(({ path, isShelved }) => !isShelved && existsSync(path))
    .map((folder) => ({ ...folder, path: account.placeOf(folder.path) }));
}
