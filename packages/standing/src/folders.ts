// Every folder that there is an account of: what discovery finds, and what a lock wants besides.

import {
  type DiscoveredSkill,
  detectHarnesses,
  findHarness,
  type Harness,
  type Root,
} from "@skillberth/discover";
import { expected } from "@skillberth/schema";
import { loadConfig, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { readLock } from "./lock/lock.js";

/** A place where an agent or a library has a skill, or where the lock says that it should. */
export interface Folder {
  /** The skill's folder, a link to it, or its one file. */
  path: string;
  scope: Scope["kind"];
  /** The searched folder that it lies in. */
  root?: Root;
}

export function folderAt(skill: DiscoveredSkill, roots: readonly Root[] = []): Folder {
  const { flat, entry, dir, scope, plugin } = skill;
  const root = roots.find((one) => one.path === skill.root && one.plugin === plugin) ?? {
    path: skill.root,
    kind: plugin === null ? "harness" : "plugin",
    ...{ scope, plugin, disabled: null },
  };
  return { path: flat ? entry : dir, scope, root };
}

/** The agents that are configured, detected, or served by a lock. With none, `universal`. */
export function agentsInUse(workspace: Workspace): Harness[] {
  const configured = loadConfig(workspace).agents.filter((id) => id !== "*");
  const served = new Set(scopesOf(workspace).flatMap(agentsServedIn));
  const agents = new Set([
    ...configured.map(findHarness),
    ...detectHarnesses(workspace),
    ...[...served].map(findHarness),
  ]);
  return agents.size > 0 ? [...agents] : [findHarness("universal")];
}

function agentsServedIn(scope: Scope): string[] {
  try {
    return [...readLock(scope).values()].flatMap(({ agents }) => agents);
  } catch (error) {
    // Whoever opens the account reports it.
    expected(error);
    return [];
  }
}
