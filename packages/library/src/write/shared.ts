import { join } from "node:path";
import { findOwnSkill, type OwnSkill } from "@skillberth/discover";
import { notOwn, ownershipOf } from "@skillberth/standing";
import { type Scope, scopesOf, type Workspace, withMutex } from "@skillberth/workspace";
import { readCatalogue } from "../catalogue/read.js";
import type { Shelf } from "../shelf.js";

export interface ScopeOption {
  /** Act on the user's library. By default the project's is tried first. */
  global?: boolean;
}

/** One writer at a time, so that a check and the write that follows it see the same files. */
export async function exclusively<T>(
  { workspace, dryRun }: Shelf,
  work: () => T | Promise<T>,
): Promise<T> {
  return dryRun ? work() : withMutex(join(workspace.user.stateDir, "library.mutex"), work);
}

export function scopesFor(workspace: Workspace, { global }: ScopeOption): Scope[] {
  return global ? [workspace.user] : scopesOf(workspace);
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
