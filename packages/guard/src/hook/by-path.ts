// From a file to the skill that it is part of.
import { type Dirent, existsSync, readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { findHarness, foldersReadBy, foldersSearched, HARNESSES } from "@skillberth/discover";
import { contains, openWorkspace, realPath, type Workspace } from "@skillberth/workspace";
import { type Searched, skillPathOf, type Target, targetAt } from "./target.js";

/** Any agent's, since one agent can read what was put there for another. */
const PROJECT_FOLDERS = [...new Set(HARNESSES.flatMap(({ project }) => project))]
  .filter((folder) => folder.startsWith("."))
  .map((folder) => join(sep, folder, sep));

/** The skills in agents' folders that these paths lie in. A folder of skills stands for them all. */
export function targetsAt(paths: readonly string[], agent: string, workspace: Workspace): Target[] {
  const roots = rootsOf(agent, workspace);
  const targets = new Map<string, Target>();
  let links: Map<string, string> | undefined;

  for (const typed of paths) {
    const spellings = new Set([typed, realPath(typed)]);
    const real = [...spellings].at(-1) as string;
    const above = nearestSkill(real);
    if (above) {
      // The skill may lie elsewhere, with only a link to it in an agent's folder.
      links ??= linksIn(roots);
      for (const [far, link] of links) {
        if (contains(far, real)) spellings.add(join(link, relative(far, real)));
      }
    }
    for (const path of spellings) {
      for (const target of skillsHolding(path, roots, workspace)) targets.set(target.path, target);
    }
  }
  return [...targets.values()];
}

function skillsHolding(path: string, roots: readonly Searched[], workspace: Workspace): Target[] {
  const known = roots.find((root) => contains(root.path, path));
  const found = known ? { root: known, workspace } : rootElsewhere(path, workspace);
  if (!found) return [];
  const { root } = found;
  const isAll = path === root.path && root.plugin === null;
  return (isAll ? namesIn(path).map(({ name }) => join(path, name)) : [path]).flatMap((one) => {
    const folder = nearestSkill(one, root.path);
    if (!folder) return [];
    const skill = skillPathOf(join(folder, ENTRY_FILE), root);
    return contains(skill, one) ? targetAt(skill, root, found.workspace) : [];
  });
}

/** Each under its own name and its real one, the innermost first. */
function rootsOf(agent: string, workspace: Workspace): Searched[] {
  const users = HARNESSES.flatMap((harness) => foldersReadBy(harness, workspace, workspace.user));
  const projects = PROJECT_FOLDERS.flatMap((folder) =>
    workspace.project ? join(workspace.project.root, folder.slice(0, -1)) : [],
  );
  const plain = (scope: Searched["scope"]) => (path: string) => ({ path, scope, plugin: null });
  const roots: Searched[] = [
    ...foldersSearched(findHarness(agent), workspace),
    ...[...new Set(users)].filter(existsSync).map(plain("user")),
    ...projects.filter(existsSync).map(plain("project")),
  ];
  return [...roots, ...roots.map((root) => ({ ...root, path: realPath(root.path) }))].sort(
    (left, right) => right.path.length - left.path.length,
  );
}

/** An agent's folder further down, or in another project, which then answers for it. */
function rootElsewhere(
  path: string,
  workspace: Workspace,
): { root: Searched; workspace: Workspace } | null {
  for (const folder of PROJECT_FOLDERS) {
    const at = (path + sep).indexOf(folder);
    if (at < 0) continue;
    const there = openWorkspace({ ...workspace, cwd: path.slice(0, at + 1) });
    const scope = there.project ? "project" : "user";
    const root = path.slice(0, at + folder.length - 1);
    return { root: { path: root, scope, plugin: null }, workspace: there };
  }
  return null;
}

export function nearestSkill(path: string, top = ""): string | null {
  for (let folder = path; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ENTRY_FILE))) return folder;
    if (folder === top || folder === dirname(folder)) return null;
  }
}

/** By the real path that each leads to. */
function linksIn(roots: readonly Searched[]): Map<string, string> {
  const links = [...new Set(roots.map(({ path }) => path))].flatMap((root) =>
    namesIn(root)
      .filter((entry) => entry.isSymbolicLink())
      .map(({ name }) => join(root, name)),
  );
  return new Map(links.filter(existsSync).map((link) => [realPath(link), link]));
}

function namesIn(folder: string): Dirent[] {
  return readdirSync(folder, { withFileTypes: true });
}
