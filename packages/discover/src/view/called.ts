// From a name to the folders behind it, for a hook that has milliseconds.
import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { Agent } from "../agents/agent.js";
import { claudePlugins } from "../agents/claude-plugins.js";
import { agentOf } from "../agents/index.js";
import type { SkillFile } from "../agents/skill-file.js";
import type { Harness } from "../harness/harness.js";
import { barrierTo } from "../reach.js";
import { list, realOrSame, type Skipped, walkRoot } from "../walk.js";
import { Disk } from "./files.js";
import { foldersSearchedBy, type SearchedFolder } from "./folders.js";

export interface CalledSkill {
  /** What the agent calls it. */
  name: string;
  dir: string;
  entry: string;
  /** The searched folder in which it lies. */
  root: string;
  scope: Scope["kind"];
  /** `name@marketplace`, when a Claude Code plugin brings it. */
  plugin: string | null;
}

/**
 * Every skill that a harness could take a name to mean, strongest first: by its folder, its header
 * or `plugin:name`, in any case. Shadowed and switched-off skills are among them, since a caller
 * that guards them must not hang on a guess. None means that the name is built in, or unknown.
 *
 * Where the folder gives the name, as in Claude Code, a hit costs one stat for each root. Otherwise
 * any header may claim it, so each file is opened, and parsed only if it could spell the name.
 */
export function skillsCalled(
  harness: Harness,
  workspace: Workspace,
  called: string,
): { skills: CalledSkill[]; skipped: Skipped[] } {
  const agent = agentOf(harness);
  const skipped: Skipped[] = [];
  const folders = foldersOf(agent, workspace, skipped);
  const wanted = called.trim().replace(/^[/$]/, "");
  const disk = new Disk();

  const among = (entriesIn: (folder: SearchedFolder) => string[]): CalledSkill[] =>
    folders.flatMap((folder) =>
      entriesIn(folder).flatMap((entry) => {
        const { path: root, scope, plugin } = folder;
        const name = nameIfCalled(agent, disk.file({ entry, root, plugin }), wanted);
        return name === null ? [] : { name, dir: dirname(entry), entry, root, scope, plugin };
      }),
    );

  const byFolder = agent.namesByFolder ? among((folder) => entryNamed(folder, wanted)) : [];
  const isSettled = byFolder.some(({ name }) => name === wanted);
  const skills = isSettled ? byFolder : among((folder) => entriesIn(harness, folder, skipped));
  return { skills, skipped };
}

/** The folders that a harness searches from here and that exist, its plugins' included. */
export function foldersSearched(harness: Harness, workspace: Workspace): SearchedFolder[] {
  return foldersOf(agentOf(harness), workspace, []);
}

function foldersOf(agent: Agent, workspace: Workspace, skipped: Skipped[]): SearchedFolder[] {
  const plugins = agent.alsoReads === "plugin" ? claudePlugins(workspace, skipped) : [];
  const roots = plugins.flatMap(({ key, scope, folders }) =>
    folders.map((path) => ({ path, scope, plugin: key })),
  );
  const seen = new Set<string>();
  return foldersSearchedBy(agent.harness, workspace, roots, skipped).filter((folder) => {
    const identity = folder.exists && `${folder.plugin}\0${realOrSame(folder.path)}`;
    return identity && !seen.has(identity) && seen.add(identity);
  });
}

function entryNamed({ path, plugin }: SearchedFolder, name: string): string[] {
  const folder = plugin === null ? name : name.slice(name.indexOf(":") + 1);
  const entry = join(path, folder, "SKILL.md");
  return basename(dirname(entry)) === folder && folder !== ".." && existsSync(entry) ? [entry] : [];
}

function entriesIn(harness: Harness, { path }: SearchedFolder, skipped: Skipped[]): string[] {
  if (harness.depth === 1) {
    const entries = list(path);
    const folders = entries instanceof Error ? [] : entries.map(({ name }) => path + sep + name);
    return [path, ...folders].map((folder) => `${folder}${sep}SKILL.md`).filter(existsSync);
  }
  const walk = walkRoot(path, { entersClutter: (folder) => barrierTo(harness, folder) === null });
  for (const one of walk.skipped) skipped.push(one);
  return walk.places
    .filter(
      ({ trail, inSkill = false, inClutter = false }) =>
        !barrierTo(harness, { trail, inSkill, inClutter }),
    )
    .map(({ entry }) => entry);
}

function nameIfCalled(agent: Agent, file: SkillFile, wanted: string): string | null {
  if (!couldSpell(file, wanted)) return null;
  const { name, alias, obstacle } = agent.read(file);
  const { folder } = file.source;
  const bare = (text: string): string => text.slice(text.indexOf(":") + 1);
  const names = obstacle?.status === "broken" ? [folder, name] : [name, alias ?? name, folder];
  const fold = (text: string): string => text.normalize("NFC").trim().toLowerCase();
  return names.flatMap((one) => [one, bare(one)]).some((one) => fold(one) === fold(wanted))
    ? name
    : null;
}

/** Agents change a name's separators and put a plugin's name before it, but keep its words. */
function couldSpell({ bytes, source }: SkillFile, name: string): boolean {
  const words =
    name
      .slice(name.lastIndexOf(":") + 1)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
  if (holdsAll(source.folder.toLowerCase())) return true;

  // No agent reads a header beyond the first line that is only three hyphens.
  const ends = ["\n---\n", "\n---\r\n"]
    .map((fence) => bytes.indexOf(fence, 4))
    .filter((at) => at >= 0);
  const header = bytes.toString("latin1", 0, Math.min(bytes.length, ...ends));
  // Escapes, UTF-16, tags and numbers in another base can spell a word without holding it.
  return (
    /[\\\0]|!!/.test(header) ||
    /^[\d.e+-]+$|^infinity$|^nan$/i.test(name) ||
    holdsAll(header.toLowerCase())
  );
}
