import { join } from "node:path";
import { compareText } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { expandFolder, foldersUpward } from "../harness/paths.js";
import { readSettings, section } from "../settings.js";
import { list, type Skipped } from "../walk.js";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export interface ClaudeSettings {
  value(key: string): unknown;
  /** One entry of a map, such as `enabledPlugins`, with the file that decides it. */
  entry(map: string, key: string): { value: unknown; file: string } | null;
}

export function claudeSettings(workspace: Workspace, skipped: Skipped[]): ClaudeSettings {
  // The shared file counts only where Claude Code is started; the local one also at the top.
  const upward = foldersUpward(workspace);
  const local = upward.filter((_, index) => index === 0 || index === upward.length - 1);
  const strongestFirst = [
    ...managedFiles(MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code"),
    ...local.map((folder) => join(folder, ".claude", "settings.local.json")),
    ...upward.slice(0, 1).map((folder) => join(folder, ".claude", "settings.json")),
    expandFolder("$CLAUDE_CONFIG_DIR/settings.json", workspace),
  ].map((file) => ({ file, settings: readSettings(file, skipped) }));

  return {
    value: (key) => strongestFirst.find(({ settings }) => key in settings)?.settings[key],
    entry(map, key) {
      const found = strongestFirst.find(({ settings }) =>
        Object.hasOwn(section(settings[map]), key),
      );
      return found ? { value: section(found.settings[map])[key], file: found.file } : null;
    },
  };
}

/** Strongest first: each drop-in beats those before it in the alphabet, and all beat the main file. */
export function managedFiles(folder: string): string[] {
  const dropIns = join(folder, "managed-settings.d");
  const entries = list(dropIns);
  const names = (entries instanceof Error ? [] : entries)
    .map(({ name }) => name)
    .filter((name) => /^[^.].*\.json$/.test(name))
    .sort((left, right) => compareText(right, left));
  return [...names.map((name) => join(dropIns, name)), join(folder, "managed-settings.json")];
}
