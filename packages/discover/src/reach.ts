// How far below a skills folder each agent looks, and so how far discovery has to.
import { existsSync } from "node:fs";
import type { Scope, Workspace } from "@skillberth/workspace";
import { agentOf } from "./agents/index.js";
import { detectHarnesses } from "./harness/folders.js";
import type { Harness } from "./harness/harness.js";
import { HARNESSES } from "./harness/table.js";
import { identityOf, possibleFolders, type Root } from "./roots.js";
import type { Position, WalkOptions } from "./walk.js";

/** Why a harness does not get to a folder, or null when it does. */
export function barrierTo(
  { depth, enters }: Harness,
  { trail, inSkill, inClutter }: Omit<Position, "path">,
): "top" | "depth" | "dot-folder" | "skill" | "clutter" | null {
  if (trail.length === 0) return enters?.top ? null : "top";
  if (trail.length > depth) return "depth";
  if (!enters) return null;
  if (!enters.dotFolders && trail.some((name) => name.startsWith("."))) return "dot-folder";
  if (!enters.skills && inSkill) return "skill";
  return !enters.clutter && inClutter ? "clutter" : null;
}

/**
 * Gives each root its rule for clutter. `everywhere` enters all that any agent would. Otherwise
 * only agents that are present and known to enter it count, and no skill's own folders are listed.
 */
export function clutterRules(
  workspace: Workspace,
  scopes: readonly Scope[],
  roots: readonly Root[],
  everywhere: boolean,
): (root: Root) => WalkOptions["entersClutter"] {
  const rootPaths = new Set(roots.map(({ path }) => path));
  let readers: Map<string, Harness[]> | undefined;

  const readersOf = (root: Root): readonly Harness[] => {
    if (root.elsewhere) return HARNESSES;
    if (root.kind === "plugin" || root.kind === "bundled") {
      return HARNESSES.filter((harness) => agentOf(harness).alsoReads === root.kind);
    }
    readers ??= readersByRoot(workspace, scopes, everywhere);
    return readers.get(identityOf(root)) ?? [];
  };

  return (root) => {
    let harnesses: readonly Harness[] | undefined;
    return (folder) => {
      if (folder.inSkill && !everywhere) return false;
      if (folder.path !== root.path && rootPaths.has(folder.path)) return false;
      harnesses ??= readersOf(root);
      return harnesses.some((harness) => barrierTo(harness, folder) === null);
    };
  };
}

function readersByRoot(
  workspace: Workspace,
  scopes: readonly Scope[],
  everywhere: boolean,
): Map<string, Harness[]> {
  const present = (): Harness[] =>
    detectHarnesses(workspace, scopes[0]).filter(({ enters }) => enters?.clutter);
  const readers = new Map<string, Harness[]>();
  for (const harness of everywhere ? HARNESSES : present()) {
    const folders = scopes.flatMap((scope) => possibleFolders(harness, workspace, scope, []));
    for (const path of folders.filter((folder) => existsSync(folder))) {
      const identity = identityOf({ path, plugin: null });
      readers.set(identity, [...(readers.get(identity) ?? []), harness]);
    }
  }
  return readers;
}
