import type { DiscoveredSkill } from "@skillberth/discover";
import type { SkillSource, State } from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";

/** How a skill came to be where it is. Only `own` skills are ever written to. */
export type Distribution = "own" | "installed" | "plugin" | "bundled" | "unmanaged";

export interface Skill extends DiscoveredSkill {
  /** The SHA-256 of its entry file, which `save` and `annotate` take as `seen`. */
  hash: string;
  distribution: Distribution;
  /** Null while a lock cannot be read. */
  state: State | null;
  /** Of the bytes found. Null when they cannot be read. */
  digest: string | null;
  /** Of the bytes found. Null when they, a lock or the policy cannot be read. */
  trust: TrustClass | null;
  source: SkillSource | null;
  /** The entry file of the skill that it is one more copy of. Such a copy is not `shadowed`. */
  copyOf: string | null;
  /** The entry file of the skill that it is another agent's build of. That is not `shadowed` either. */
  buildOf: string | null;
  /** It was installed from an own skill, which has changed since. */
  behind: boolean;
  /** When the index first met it, as an ISO time. */
  firstSeen: string;
  loads: number;
  lastLoad: string | null;
}

/** Whether it is the skill that its name stands for. */
export function isWinner({ broken, shadowed, copyOf, buildOf }: Skill): boolean {
  return !broken && !shadowed && copyOf === null && buildOf === null;
}

/** A lock or an agent keeps track of the others by their names. */
export function isRenamable({ distribution, link }: Skill): boolean {
  return (distribution === "own" || distribution === "unmanaged") && link === null;
}

/** Its folder, or its one file. */
export function pathOf({ flat, entry, dir }: DiscoveredSkill): string {
  return flat ? entry : dir;
}

/** `plugin:name` for a plugin's skill, which reaches it even when its bare name is taken. */
export function qualifiedName({ name, plugin }: DiscoveredSkill): string {
  return plugin === null ? name : `${plugin.replace(/@[^@]*$/, "")}:${name}`;
}
