import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { contains, realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { readLock } from "./lock.js";
import { Targets } from "./targets.js";

/** The library that a skill was written in. */
export type Ownership = Scope["kind"] | null;

/**
 * Whose own skill the folder or one-file workflow at `path` is. Lying in `skills/` is not enough:
 * a link out of it, a clone inside it and a skill that was installed there all came from outside.
 */
export function ownershipOf(path: string, workspace: Workspace): Ownership {
  return ownershipIn(workspace)(path);
}

/** `ownershipOf` for many paths: it reads each lock once. */
export function ownershipIn(workspace: Workspace): (path: string) => Ownership {
  const libraries = scopesOf(workspace).map(({ kind }) => ({
    kind,
    folder: libraryOf(workspace, kind) as string,
  }));
  let installed: Set<string> | undefined;

  return (path) => {
    const real = realPath(path);
    const library = libraries.find(({ folder }) => contains(folder, real));
    if (!library || !contains(library.folder, realPath(join(real, ENTRY_FILE)))) return null;
    installed ??= installedPaths(workspace);
    // A user may keep the whole library in git; in a project, that is someone's submodule.
    const top = library.kind === "user" ? library.folder : dirname(library.folder);
    for (let folder = real; folder !== top; folder = dirname(folder)) {
      if (installed.has(folder) || existsSync(join(folder, ".git"))) return null;
    }
    return library.kind;
  };
}

/** The user's library may be a link into their dotfiles. A project's may not lead elsewhere. */
export function libraryOf({ project, user }: Workspace, own: Ownership): string | null {
  if (own === "user") return realPath(user.skillsDir);
  return own && (project?.skillsDir ?? null);
}

function installedPaths(workspace: Workspace): Set<string> {
  return new Set(
    scopesOf(workspace).flatMap((scope) => {
      const targets = new Targets(workspace, scope);
      const spots = [...readLock(scope)].flatMap(([name, entry]) => targets.spotsOf(name, entry));
      return spots.map(({ path }) => path);
    }),
  );
}
