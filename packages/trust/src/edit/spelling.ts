import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { parseSource, portableRelative, type Scope, type Workspace } from "@skillberth/workspace";
import type { Policy, SourcePattern, SourceRule } from "../policy/model.js";
import { sourcePattern } from "../policy/rules.js";

/** A source typed in the working folder, as a scope's file spells it: portable, with no credential. */
export function spellSource(typed: string, workspace: Workspace, scope: Scope): string {
  const { id, subpath } = typedPattern(typed, workspace);
  if (isAbsolute(id)) {
    const way = portableRelative(scope.libraryRoot, id);
    if (scope.kind === "user" || isAbsolute(way)) return id;
    return /^\.\.(\/|$)/.test(way) ? way : `./${way}`;
  }
  // An SSH host without a dot would be read back as a GitHub account.
  const readsBack = parseSource(id, workspace).id === id;
  return (readsBack ? id : parseSource(typed, workspace).location) + (subpath && `#:${subpath}`);
}

/** What to type, from any folder, to mean a rule. Undefined for a built-in one. */
export function typedFormOf({ layers }: Policy, { id, cite }: SourceRule): string | undefined {
  const layer = layers.find(({ file }) => file === cite.file);
  const index = layer?.sources.findIndex((rule) => rule.cite.at === cite.at) ?? -1;
  const stored = layer?.settings.sources?.[index];
  // A folder is stored relative to its policy.
  return stored?.startsWith(".") ? id : stored;
}

/** Whether a source in a scope's file and one typed in the working folder are the same. */
export function sameSource(
  stored: string,
  typed: string,
  workspace: Workspace,
  scope: Scope,
): boolean {
  // Compared as text first, so that a rule that no longer parses can still be removed.
  if (stored === typed) return true;
  const keyOf = ({ id, gitId, subpath }: SourcePattern): string => `${gitId ?? id} ${subpath}`;
  return (
    keyOf(sourcePattern(stored, scope.libraryRoot, workspace, null)) ===
    keyOf(typedPattern(typed, workspace))
  );
}

/** As for install, what is on disk comes first: `team/two` is then no repository on GitHub. */
export function typedPattern(typed: string, workspace: Workspace): SourcePattern {
  const path = resolve(workspace.cwd, typed);
  const isOnDisk = typed.trim() !== "" && existsSync(path);
  return sourcePattern(isOnDisk ? path : typed, workspace.cwd, workspace, null);
}
