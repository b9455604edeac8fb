import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { contains, realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { Placements } from "./placements.js";

/** The library that a skill was written in. */
export type Ownership = Scope["kind"] | null;

/**
 * Whose own skill the folder or one-file workflow at `path` is. Lying in `skills/` is not enough:
 * a link out of it, a clone inside it and a skill that was installed there all came from outside.
 */
export function ownershipOf(path: string, workspace: Workspace): Ownership {
  return ownershipIn(workspace)(path);
}

/** `ownershipOf` for many paths: it reads each lock once, unless the caller has them already. */
export function ownershipIn(
  workspace: Workspace,
  known?: readonly Placements[],
): (path: string) => Ownership {
  const libraries = scopesOf(workspace).map(({ kind }) => ({
    kind,
    folder: libraryOf(workspace, kind) as string,
  }));
  let scopes = known;
  const cameFromOutside = (folder: string): boolean => {
    // A lock that two branches disagree on still says what was installed here.
    scopes ??= scopesOf(workspace).map((it) => new Placements(workspace, it, { prefer: "local" }));
    return scopes.some((scope) => scope.claims(folder)) || existsSync(join(folder, ".git"));
  };

  return (path) => {
    const real = realPath(path);
    const library = libraries.find(({ folder }) => contains(folder, real));
    if (!library || !contains(library.folder, realPath(join(real, ENTRY_FILE)))) return null;
    // A user may keep the whole library in git; in a project, that is someone's submodule.
    const top = library.kind === "user" ? library.folder : dirname(library.folder);
    for (let folder = real; folder !== top; folder = dirname(folder)) {
      if (cameFromOutside(folder)) return null;
    }
    return library.kind;
  };
}

/** The user's library may be a link into their dotfiles. A project's may not lead elsewhere. */
export function libraryOf({ project, user }: Workspace, own: Ownership): string | null {
  if (own === "user") return realPath(user.skillsDir);
  return own && (project?.skillsDir ?? null);
}
