import { pathProblem } from "@skillberth/bundle";
import { findOwnSkill, type OwnSkill } from "@skillberth/discover";
import { nameProblem, suggestName, usage } from "@skillberth/schema";
import { notOwn, ownershipOf } from "@skillberth/standing";
import { type Scope, scopeFor, scopesOf, type Workspace } from "@skillberth/workspace";
import { readCatalogue } from "../catalogue/read.js";
import type { Shelf } from "../shelf.js";

export interface ScopeOption {
  /** Act on the user's library. By default the project's is tried first. */
  global?: boolean;
}

export function scopesFor(workspace: Workspace, { global }: ScopeOption): Scope[] {
  return global ? [workspace.user] : scopesOf(workspace);
}

/** The library that a change to the skill of that name has to lock. */
export function scopeOfName(workspace: Workspace, name: string, options: ScopeOption): Scope {
  const nearest = scopeFor(workspace, options.global);
  // The user's library is asked first because it is usually the smaller one.
  const isOnlyUsers =
    findOwnSkill(workspace, name, [workspace.user]) && !findOwnSkill(workspace, name, [nearest]);
  return isOnlyUsers ? workspace.user : nearest;
}

/** The own skill of that name; null when the name is free. Throws when it is someone else's. */
export async function findWritable(
  shelf: Shelf,
  name: string,
  options: ScopeOption,
): Promise<OwnSkill | null> {
  const { workspace } = shelf;
  const own = findOwnSkill(workspace, name, scopesFor(workspace, options));
  if (own && ownershipOf(own.path, workspace)) return own;
  const other = own ?? (await readCatalogue(shelf)).find(name);
  if (!other || (!own && options.global && other.scope === "project")) return null;
  throw notOwn(other.entry);
}

export function checkNewName(name: string): void {
  const problem = nameProblem(name) ?? pathProblem(name);
  if (!problem) return;
  const better = suggestName(name);
  const hint = better && better !== name ? `Use ${better}.` : "Choose another name.";
  throw usage("name-invalid", `The name ${JSON.stringify(name)} ${problem}.`, hint);
}
