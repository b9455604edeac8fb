import { checkSources } from "@skillberth/install";
import {
  type Catalogue,
  checkOwnVersions,
  describeInstalled,
  type Skill,
  type VersionCheck,
} from "@skillberth/library";
import { describeSource, type InstalledSkill, listInstalled } from "@skillberth/standing";
import { loadConfig, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import type { Central } from "../wire.js";
import { News } from "./news.js";

export interface Locked extends InstalledSkill {
  scope: Scope;
  from: string;
  /** What the library has at each of its paths. */
  copies: Skill[];
}

export interface Answer extends Omit<Central, "problem"> {
  error: VersionCheck["error"];
  catchup?: VersionCheck["catchup"];
  /** The newest is outside the range that a plain update keeps to. */
  outOfRange: boolean;
}

/** Local against central, as last asked. An answer lapses when the local side changes. */
export class Centrals {
  /** When the user last had the network asked. */
  checkedAt: string | null = null;
  locked: Locked[] = [];
  #byPath = new Map<string, Locked>();
  readonly #answers = new Map<string, Answer>();
  readonly news = new News();

  constructor(
    private readonly workspace: Workspace,
    private readonly dryRun: boolean,
    private readonly onChange: () => void,
  ) {}

  /** Throws on a corrupt lock. */
  readLocks({ skills, absent }: Catalogue): void {
    const byDir = new Map([...skills, ...absent].map((skill) => [skill.dir, skill]));
    this.locked = scopesOf(this.workspace).flatMap((scope) =>
      listInstalled(this.workspace, scope).map((skill) => ({
        ...skill,
        scope,
        from: describeSource(skill.entry.source),
        copies: skill.paths.flatMap((path) => byDir.get(path) ?? []),
      })),
    );
    this.#byPath = new Map(this.locked.flatMap((one) => one.paths.map((path) => [path, one])));
  }

  lockedAs({ dir, distribution }: Skill): Locked | null {
    if (distribution !== "installed") return null;
    return this.#byPath.get(dir) ?? null;
  }

  /** The lock entries whose source is this own skill. */
  installedFrom({ source: own, state }: Skill): Locked[] {
    if (state !== "own") return [];
    return this.locked.filter(
      ({ entry: { source } }) =>
        source.kind === "own" && source.location === own?.location && source.path === own.path,
    );
  }

  ofLocked(locked: Locked): Answer | null {
    return this.#answers.get(lockKey(locked)) ?? null;
  }

  of(skill: Skill): Answer | null {
    if (this.#answers.size === 0) return null;
    const locked = this.lockedAs(skill);
    return locked ? this.ofLocked(locked) : (this.#answers.get(ownKey(skill)) ?? null);
  }

  /** After it was published. */
  forgetOwn(entry: string): void {
    for (const key of this.#answers.keys())
      if (key.startsWith(`${entry} `)) this.#answers.delete(key);
  }

  /** Offline, only sources on this machine answer, and the others keep their last answer. */
  async askSources({ offline }: { offline: boolean }, only?: Locked): Promise<void> {
    const { workspace, dryRun } = this;
    for (const scope of only ? [only.scope] : scopesOf(workspace)) {
      const asked = (only ? [only] : this.locked).filter((one) => one.scope === scope);
      const byName = new Map(asked.map((one) => [one.name, one]));
      if (byName.size === 0) continue;
      const options = { workspace, scope, offline, dryRun, names: only ? [only.name] : [] };
      const { skills, added, sets } = await checkSources(options);
      for (const status of skills) {
        const locked = byName.get(status.name);
        if (!locked || status.error?.code === "offline") continue;
        const check = describeInstalled(workspace, scope, status);
        this.#keep(lockKey(locked), answerOf(check, status.outOfRange));
      }
      if (!only && this.news.keep({ scope, added, sets }, { offline })) this.onChange();
    }
  }

  /** Compares own skills with the configured registry. Says whether there is one. */
  async askRegistry(skills: readonly Skill[]): Promise<boolean> {
    const { workspace, dryRun } = this;
    if (!loadConfig(workspace).registry) return false;
    const own = skills.filter(({ distribution }) => distribution === "own");
    const byEntry = new Map(own.map((skill) => [skill.entry, skill]));
    const checks = checkOwnVersions(workspace, ({ entry }) => byEntry.has(entry), {
      cache: !dryRun,
    });
    for await (const [{ entry }, check] of checks) {
      this.#keep(ownKey(byEntry.get(entry) as Skill), answerOf(check));
    }
    return true;
  }

  #keep(key: string, answer: Answer): void {
    const before = this.#answers.get(key);
    this.#answers.set(key, answer);
    if (JSON.stringify(before) !== JSON.stringify(answer)) this.onChange();
  }
}

function answerOf(
  check: Pick<VersionCheck, "status" | "central" | "error"> & Partial<VersionCheck>,
  outOfRange = false,
): Answer {
  const { status, central: version, error, yanked = null, deprecated = null, catchup } = check;
  return { status, version, error, yanked, deprecated, catchup, outOfRange };
}

function lockKey({ scope, name, entry, copies }: Locked): string {
  const isStale = copies.some(({ state }) => state === "stale");
  return `${scope.kind} ${name} ${entry.digest} ${isStale}`;
}

function ownKey({ entry, digest }: Skill): string {
  return `${entry} ${digest}`;
}
