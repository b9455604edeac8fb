import { existsSync } from "node:fs";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { CODEX_BUNDLED_FOLDER } from "../agents/codex.js";
import { agentOf } from "../agents/index.js";
import type { Harness } from "../harness/harness.js";
import { expandFolder } from "../harness/paths.js";
import { harnessFolders, identityOf, type Root } from "../roots.js";
import type { Skipped } from "../walk.js";

export interface SearchedFolder {
  path: string;
  scope: Scope["kind"];
  plugin: string | null;
  exists: boolean;
}

/** Those of `roots` that a harness searches, in its own order. */
export function rootsReadBy(
  harness: Harness,
  workspace: Workspace,
  roots: readonly Root[],
): Root[] {
  const rootAt = new Map(roots.map((root) => [identityOf(root), root]));
  const read = foldersSearchedBy(harness, workspace, roots, []).map((folder) =>
    rootAt.get(identityOf(folder)),
  );
  return [...new Set(read.filter((root) => root !== undefined))];
}

/** Strongest first. Plugins' folders are taken from `roots`. */
export function foldersSearchedBy(
  harness: Harness,
  workspace: Workspace,
  roots: readonly Pick<Root, "path" | "scope" | "plugin">[],
  skipped: Skipped[],
): SearchedFolder[] {
  const scopes = scopesOf(workspace);
  const folders = (harness.clash === "user" ? scopes.toReversed() : scopes).flatMap(
    (scope): Omit<SearchedFolder, "exists">[] =>
      harnessFolders(harness, workspace, scope, skipped).map((path) => ({
        path,
        scope: scope.kind,
        plugin: null,
      })),
  );
  const { alsoReads } = agentOf(harness);
  if (alsoReads === "plugin") folders.push(...roots.filter(({ plugin }) => plugin !== null));
  if (alsoReads === "bundled") {
    const path = expandFolder(CODEX_BUNDLED_FOLDER, workspace);
    folders.push({ path, scope: "user", plugin: null });
  }
  return folders.map(({ path, scope, plugin }) => ({
    path,
    scope,
    plugin,
    exists: existsSync(path),
  }));
}
