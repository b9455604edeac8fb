import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { HARNESSES, OwnFolders } from "@skillberth/discover";
import { contains, realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { readForeignOrigins } from "./foreign-lock.js";
import { Placements } from "./placements.js";

/** The library that a skill was written in. */
export type Ownership = Scope["kind"] | null;

/**
 * Whose own skill the folder or one-file workflow at `path` is. Lying in a library is not enough:
 * a link out of it, a clone inside it and a skill that was installed there all came from outside.
 */
export function ownershipOf(path: string, workspace: Workspace): Ownership {
  return ownershipIn(workspace)(path);
}

/** `ownershipOf` for many paths: it reads each lock once, unless the caller has them already. */
export function ownershipIn(
  workspace: Workspace,
  known?: readonly Placements[],
  libraries: readonly OwnFolders[] = librariesOf(workspace),
): (path: string) => Ownership {
  let scopes = known;
  let foreign: Set<string> | undefined;
  const cameFromOutside = (folder: string): boolean => {
    // A lock that two branches disagree on still says what was installed here.
    scopes ??= scopesOf(workspace).map((it) => new Placements(workspace, it, { prefer: "local" }));
    foreign ??= installedByOthers(workspace);
    const wasInstalled = scopes.some((scope) => scope.claims(folder)) || foreign.has(folder);
    return wasInstalled || existsSync(join(folder, ".git"));
  };

  return (path) => {
    const real = realPath(path);
    const library = libraries.find((one) => holds(one, real, workspace));
    if (!library || !holds(library, realPath(join(real, ENTRY_FILE)), workspace)) return null;
    const { kind, root } = library.scope;
    // A user may keep the whole library in git; in a project, that is someone's submodule.
    const top = kind === "user" ? libraryOf(workspace, kind) : root;
    for (let folder = real; folder !== top; folder = dirname(folder)) {
      if (cameFromOutside(folder)) return null;
    }
    return kind;
  };
}

/** @internal Nearest first. */
export function librariesOf(workspace: Workspace): OwnFolders[] {
  return scopesOf(workspace).map((scope) => new OwnFolders(scope));
}

/** Whether a real path lies in a library with no link on the way, but for the user's own. */
function holds(library: OwnFolders, real: string, workspace: Workspace): boolean {
  const { kind, root } = library.scope;
  // The entry file of a project that is one skill lies in no folder below its top.
  const folder = library.holding(real === join(root, ENTRY_FILE) ? root : real);
  return (
    folder !== null &&
    contains(kind === "user" ? (libraryOf(workspace, kind) as string) : folder.path, real)
  );
}

/** Where another installer may have put its skills, in the agents' folders that a pattern can reach. */
function installedByOthers(workspace: Workspace): Set<string> {
  const { project } = workspace;
  if (!project) return new Set();
  const names = [...readForeignOrigins(workspace, project, []).keys()];
  const folders = HARNESSES.flatMap((harness) => harness.project)
    .map((folder) => join(project.root, folder))
    .filter((folder) => folder !== project.skillsDir);
  return new Set(
    [...new Set(folders)].flatMap((folder) => names.map((name) => join(folder, name))),
  );
}

/** Stands for a library in records. The user's may be a link into their dotfiles; a project's may not. */
export function libraryOf({ project, user }: Workspace, own: Ownership): string | null {
  if (own === "user") return realPath(user.skillsDir);
  return own && (project?.skillsDir ?? null);
}
