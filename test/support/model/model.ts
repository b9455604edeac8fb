// What should be so in one clone. It imports nothing of the product and touches no file.
import { isDeepStrictEqual as isSame } from "node:util";
import { type Content, union } from "./content.js";

export const AGENTS = ["claude-code", "codex"] as const;
export type Agent = (typeof AGENTS)[number];
export type Side = "local" | "incoming";

export interface Entry {
  version: number;
  /** The upstream commit that it was taken from. */
  commit: string;
  agents: Agent[];
  disabled: boolean;
}

export type PerAgent<T> = Record<Agent, T>;
export const perAgent = <T>(valueFor: (agent: Agent) => T) =>
  Object.fromEntries(AGENTS.map((agent) => [agent, valueFor(agent)])) as PerAgent<T>;

/** The part of a skill that git can carry. */
export interface Shared {
  entry: Entry | null;
  folders: PerAgent<Content | null>;
  reviewed: number[];
}

/** A command, by what it may do to a skill. */
export interface Command {
  after: Entry | null;
  /** What becomes of edits in a folder that stays. Otherwise they are in the way. */
  merges?: boolean;
  /** Edits in a folder that goes are kept for `enable`. Otherwise they are in the way. */
  parks?: boolean;
  /** Edits that come out of a backup. */
  brings?: PerAgent<number[]>;
  overwrite?: boolean;
}

export class SkillModel implements Shared {
  entry: Entry | null = null;
  folders = perAgent<Content | null>(() => null);
  reviewed: number[] = [];
  /** The edits that wait for `enable`. */
  parked: PerAgent<number[]> | null = null;
  /** The edits that a command took out of the folders, and so owes a backup of. */
  shelved: number[] = [];
  /** Versions that this machine has ever fetched, and those since its cache was last deleted. */
  readonly everFetched = new Set<number>();
  readonly cached = new Set<number>();
  /** Folders that a command filled since the receipt was last deleted. */
  readonly recorded = new Set<Agent>();
  /**
   * The one thing left open. An edited folder that neither lock nor receipt names could be anyone's
   * work, so from then on it may be called unmanaged. `unmanaged` are those that are.
   */
  readonly doubtful = new Set<Agent>();
  readonly unmanaged = new Set<Agent>();

  constructor(
    readonly name: string,
    readonly needsReview: boolean,
  ) {}

  editsIn(agent: Agent): number[] {
    return this.folders[agent]?.edits ?? [];
  }

  /** Null when no view should list it. */
  stateOf(agent: Agent): string | null {
    const [folder, isWanted] = [this.folders[agent], wants(this.entry, agent)];
    if (!folder) return isWanted ? "missing" : null;
    if (this.unmanaged.has(agent)) return "unmanaged";
    if (!isWanted) return "removed";
    if (folder.edits.length > 0) return "edited";
    return folder.version === this.entry?.version ? "in-step" : "stale";
  }

  /** The classes that are right. A backup may or may not still witness what a deleted cache did. */
  trustsOf(agent: Agent): (string | null)[] {
    const folder = this.folders[agent];
    if (!folder) return [null];
    const { version, edits } = folder;
    if (edits.length > 0) return ["untrusted"];
    if (this.needsReview) return [this.reviewed.includes(version) ? "trusted" : "untrusted"];
    if (this.cached.has(version)) return ["trusted"];
    return this.everFetched.has(version) ? ["trusted", "untrusted"] : ["untrusted"];
  }

  /** Whether the command concerns the folder. Nobody asked about an unmanaged one beside it. */
  touches({ after }: Command, agent: Agent): boolean {
    return !this.unmanaged.has(agent) || wants(after, agent) || wants(this.entry, agent);
  }

  /** Whether going ahead would take something of the user's out of a folder, unasked. */
  isBlocked(command: Command): boolean {
    const { after, merges, parks, overwrite } = command;
    const isInTheWay = (agent: Agent) => {
      if (this.editsIn(agent).length === 0 || !this.touches(command, agent)) return false;
      if (this.unmanaged.has(agent)) return true;
      return wants(after, agent) ? !merges : !parks;
    };
    return !overwrite && AGENTS.some(isInTheWay);
  }

  /** Whether a folder has edits, and others are to come out of a backup into it. */
  hasTwoSetsOfEdits({ brings, after }: Command): boolean {
    const hasBoth = (agent: Agent) => brings?.[agent].length && this.editsIn(agent).length;
    return AGENTS.some((agent) => wants(after, agent) && hasBoth(agent));
  }

  /** The folder once the command has gone ahead. */
  outcomeOf(command: Command, agent: Agent): Content | null {
    const { after, brings, overwrite } = command;
    if (!this.touches(command, agent)) return this.folders[agent];
    if (!after || !wants(after, agent)) return null;
    const edits = overwrite ? [] : union(this.editsIn(agent), brings?.[agent] ?? []);
    return { version: after.version, edits };
  }

  /** Notes that the command went ahead, and left these folders. */
  carryOut(command: Command, folders: PerAgent<Content | null>): void {
    const { after, parks, brings } = command;
    const touched = AGENTS.filter((agent) => this.touches(command, agent));
    const taken = perAgent((agent) => (touched.includes(agent) ? this.editsIn(agent) : []));
    const isIdle = !after && !this.entry && touched.every((agent) => !this.folders[agent]);
    if (isIdle) return;
    if (brings || !after || !this.entry) this.parked = null;
    if (parks && Object.values(taken).flat().length > 0) this.parked = taken;

    this.entry = after;
    this.folders = folders;
    const inFolders = AGENTS.flatMap((agent) => this.editsIn(agent));
    const all = union(this.shelved, ...Object.values(taken));
    this.shelved = all.filter((edit) => !inFolders.includes(edit));
    for (const agent of touched) {
      this.doubtful.delete(agent);
      if (wants(after, agent)) this.recorded.add(agent);
      else this.recorded.delete(agent);
    }
    if (after && !after.disabled) this.cached.add(after.version);
  }

  /** After every step. `isUnmanaged` is asked only where either answer is right. */
  settleDoubts(isUnmanaged: (agent: Agent) => boolean): void {
    for (const agent of AGENTS) {
      const isNamed = wants(this.entry, agent) || this.recorded.has(agent);
      if (!this.folders[agent]) this.recorded.delete(agent);
      if (this.editsIn(agent).length === 0) this.doubtful.delete(agent);
      else if (!isNamed) this.doubtful.add(agent);
      if (this.doubtful.has(agent) && isUnmanaged(agent)) this.unmanaged.add(agent);
      else this.unmanaged.delete(agent);
    }
  }
}

export function wants(entry: Entry | null, agent: Agent): boolean {
  return entry !== null && !entry.disabled && entry.agents.includes(agent);
}

export const CONFLICT = Symbol("conflict");
type Sides<T> = Record<Side | "base", T>;

export function pick<T, U>({ base, local, incoming }: Sides<T>, part: (side: T) => U): Sides<U> {
  return { base: part(base), local: part(local), incoming: part(incoming) };
}

/** The side that changed. */
export function mergeValue<T>({ base, local, incoming }: Sides<T>): T | typeof CONFLICT {
  if (isSame(local, incoming) || isSame(incoming, base)) return local;
  return isSame(local, base) ? incoming : CONFLICT;
}

function mergeSet<T extends number | string>({ base, local, incoming }: Sides<T[]>): T[] {
  const isKept = (one: T) => !base.includes(one) || (local.includes(one) && incoming.includes(one));
  return union(local, incoming).filter(isKept);
}

export function mergeEntry(sides: Sides<Entry | null>): Entry | null | typeof CONFLICT {
  const [whole, { local, incoming }] = [mergeValue(sides), sides];
  if (whole !== CONFLICT || !local || !incoming) return whole;
  const taken = mergeValue(pick(sides, (it) => it && { version: it.version, commit: it.commit }));
  const agents = mergeSet(pick(sides, (it) => it?.agents ?? []));
  const disabled = mergeValue(pick(sides, (it) => it?.disabled ?? false)) === true;
  if (agents.length === 0) return CONFLICT;
  if (taken !== CONFLICT) return { ...local, ...taken, agents, disabled };
  return local.version === incoming.version ? { ...local, agents, disabled } : CONFLICT;
}

/** A committed folder, as a careful person settles it. */
export function mergeFolder(
  sides: Sides<Content | null>,
  prefer: Side,
  locked: Entry | null,
): Content | null {
  const whole = mergeValue(sides);
  if (whole !== CONFLICT) return whole;
  if (!sides.local || !sides.incoming) return sides[prefer];
  const version = mergeValue(pick(sides, (it) => it?.version));
  const chosen = [sides.local, sides.incoming].find((it) => it.version === locked?.version);
  return {
    version: (version === CONFLICT ? (chosen ?? sides[prefer])?.version : version) as number,
    edits: mergeSet(pick(sides, (it) => it?.edits ?? [])),
  };
}
