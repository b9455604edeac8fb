import { checkInstalled } from "@skillberth/install";
import {
  type Catalogue,
  checkOwnVersions,
  type Skill,
  type VersionCheck,
} from "@skillberth/library";
import { describeSource, type InstalledSkill, listInstalled } from "@skillberth/standing";
import { loadConfig, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import type { Central } from "../wire.js";
import { problemOf } from "../wording.js";

export interface Locked extends InstalledSkill {
  scope: Scope;
  from: string;
  /** What the library has at each of its paths. */
  copies: Skill[];
}

/** Local against central, as last asked. An answer lapses when the local side changes. */
export class Centrals {
  /** When the user last had the network asked. */
  checkedAt: string | null = null;
  locked: Locked[] = [];
  #byPath = new Map<string, Locked>();
  readonly #answers = new Map<string, Central>();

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

  ofLocked(locked: Locked): Central | null {
    return this.#answers.get(lockKey(locked)) ?? null;
  }

  of(skill: Skill): Central | null {
    if (this.#answers.size === 0) return null;
    const locked = this.lockedAs(skill);
    return locked ? this.ofLocked(locked) : (this.#answers.get(ownKey(skill)) ?? null);
  }

  /** Offline, only sources on this machine answer, and the others keep their last answer. */
  async askSources({ offline }: { offline: boolean }, only?: Locked): Promise<void> {
    const { workspace, dryRun } = this;
    for (const scope of only ? [only.scope] : scopesOf(workspace)) {
      const asked = (only ? [only] : this.locked).filter((one) => one.scope === scope);
      const byName = new Map(asked.map((one) => [one.name, one]));
      if (byName.size === 0) continue;
      const options = { workspace, scope, offline, dryRun, names: [...byName.keys()] };
      for (const check of await checkInstalled(options)) {
        if (check.error?.code === "offline") continue;
        this.#keep(lockKey(byName.get(check.name) as Locked), centralOf(check));
      }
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
      this.#keep(ownKey(byEntry.get(entry) as Skill), centralOf(check));
    }
    return true;
  }

  #keep(key: string, answer: Central): void {
    const before = this.#answers.get(key);
    this.#answers.set(key, answer);
    if (JSON.stringify(before) !== JSON.stringify(answer)) this.onChange();
  }
}

function centralOf({
  status,
  central,
  error,
}: Pick<VersionCheck, "status" | "central" | "error">): Central {
  return { status, version: central, problem: error && problemOf(error) };
}

function lockKey({ scope, name, entry, copies }: Locked): string {
  const isStale = copies.some(({ state }) => state === "stale");
  return `${scope.kind} ${name} ${entry.digest} ${isStale}`;
}

function ownKey({ entry, hash }: Skill): string {
  return `${entry} ${hash}`;
}
