import { basename, dirname, join } from "node:path";
import type { DiscoveredSkill } from "@skillberth/discover";
import { systemCode } from "@skillberth/schema";
import {
  type InstalledSkill,
  listInstalled,
  type Ownership,
  ownershipIn,
} from "@skillberth/standing";
import { realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { pathOf } from "../skill.js";

export type Installed = InstalledSkill & { scope: Scope };

/** Who answers for a skill: a lock, or its author. Reads each lock once, and throws on a corrupt one. */
export class Custody {
  readonly #byPath = new Map<string, Installed>();
  readonly #disabled: Installed[] = [];
  readonly #ownership: (path: string) => Ownership;

  constructor(workspace: Workspace) {
    this.#ownership = ownershipIn(workspace);
    for (const scope of scopesOf(workspace)) {
      for (const skill of listInstalled(workspace, scope)) {
        const installed = { ...skill, scope };
        if (skill.entry.disabled) this.#disabled.push(installed);
        for (const path of skill.paths) this.#byPath.set(path, installed);
      }
    }
  }

  installedAs(skill: DiscoveredSkill): Installed | null {
    if (this.#byPath.size === 0) return null;
    // The lock may record a link, or the folder at the other end of one.
    const path = pathOf(skill);
    const spot = join(realPath(dirname(path)), basename(path));
    return this.#byPath.get(spot) ?? this.#byPath.get(realPath(spot)) ?? null;
  }

  ownerOf(skill: DiscoveredSkill): Ownership {
    try {
      return this.#ownership(pathOf(skill));
    } catch (error) {
      // A link that loops leads into nobody's library.
      if (systemCode(error)) return null;
      throw error;
    }
  }

  /** The lock entry that disables a name, in one scope or in any. */
  disabledAs(name: string, scope?: Scope["kind"]): Installed | null {
    const found = this.#disabled.find(
      (skill) =>
        (skill.name === name || skill.entry.name === name) &&
        (!scope || skill.scope.kind === scope),
    );
    return found ?? null;
  }
}
