import { detectHarnesses, findHarness, type Harness } from "@skillberth/discover";
import { expected } from "@skillberth/schema";
import { loadConfig, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { readLock } from "./lock/lock.js";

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
