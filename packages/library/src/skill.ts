import type { DiscoveredSkill } from "@skillberth/discover";

/** How a skill came to be where it is. Only `own` skills are ever written to. */
export type Distribution = "own" | "installed" | "plugin" | "bundled" | "unmanaged";

export interface Skill extends DiscoveredSkill {
  /** The SHA-256 of its entry file, which `save` and `annotate` take as `seen`. */
  hash: string;
  distribution: Distribution;
  /** When the index first met it, as an ISO time. */
  firstSeen: string;
  loads: number;
  lastLoad: string | null;
}

/** Whether it is the skill that its name stands for. */
export function isWinner({ broken, shadowed }: DiscoveredSkill): boolean {
  return !broken && !shadowed;
}

/** Its folder, or its one file. */
export function pathOf({ flat, entry, dir }: DiscoveredSkill): string {
  return flat ? entry : dir;
}

/** `plugin:name` for a plugin's skill, which reaches it even when its bare name is taken. */
export function qualifiedName({ name, plugin }: DiscoveredSkill): string {
  return plugin === null ? name : `${plugin.replace(/@[^@]*$/, "")}:${name}`;
}
