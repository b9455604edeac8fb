import { join, resolve } from "node:path";
import {
  detectHarnesses,
  findHarness,
  foldersReadBy,
  HARNESSES,
  type Harness,
  installFolderOf,
  isFolderAgent,
  ownFolderOf,
} from "@skillberth/discover";
import { usage } from "@skillberth/schema";
import { portableRelative, realPath, type Scope, type Workspace } from "@skillberth/workspace";
import { agentOfTarget, type LockEntry, ownTarget } from "./lock/entry.js";

/** One place where an installed skill lies. */
export interface Spot {
  /** The folder above it is a real path. */
  path: string;
  /** In link mode, the managed copy that belongs at the other end. */
  linkTo: string | null;
}

/** Maps agents to a scope's folders. It remembers its answers, since every skill asks the same. */
export class Targets {
  readonly #workspace: Workspace;
  readonly #scope: Scope;
  readonly #folders = new Map<string, string | null>();
  readonly #reads = new Map<string, Set<string>>();
  readonly #covers = new Map<string, string[]>();
  readonly #linked: string;
  #allFolders: Set<string> | undefined;
  #present: Harness[] | undefined;

  constructor(workspace: Workspace, scope: Scope) {
    this.#workspace = workspace;
    this.#scope = scope;
    this.#linked = realPath(join(scope.stateDir, "linked"));
  }

  /** The agents that were named, else the configured ones, else those detected, else `universal`. */
  chooseAgents(named: readonly string[], configured: readonly string[]): string[] {
    const usable = (id: string): boolean => this.folderOf(id) !== null;
    const asked = named.length > 0 ? named : configured;
    const all = asked.includes("*") ? HARNESSES.map(({ id }) => id).filter(usable) : null;
    if (all) return [...all, ...asked.filter(isFolderAgent)];
    const ids = agentIds(asked);
    const homeless = named.length > 0 ? ids.find((id) => !usable(id)) : undefined;
    if (homeless) {
      const message = `The agent ${homeless} has no folder for a user's skills.`;
      throw usage("agent-has-no-folder", message, "Install it into a project instead.");
    }
    const found =
      ids.length > 0 ? ids : detectHarnesses(this.#workspace, this.#scope).map(({ id }) => id);
    return found.some(usable) ? found.filter(usable) : ["universal"];
  }

  /** The id of an agent that reads this folder, and that the table need not know. */
  agentAt(folder: string): string {
    const path = resolve(this.#workspace.cwd, folder);
    const way = portableRelative(this.#scope.root, realPath(path));
    const id = way.startsWith("../") ? way : `./${way}`;
    if (isFolderAgent(id)) return id;
    throw usage(
      "folder-unusable",
      `Skills cannot be installed into ${path}.`,
      `Name a folder of their own, outside .git and .skillberth, and not ${this.#scope.root} or one above it.`,
    );
  }

  /** The fewest agents whose folders, between them, all of `agents` read. `kept` stay among them. */
  cover(agents: readonly string[], kept: readonly string[] = []): string[] {
    const key = `${agents} ${kept}`;
    const targets = this.#covers.get(key) ?? this.#findCover(agents, kept);
    this.#covers.set(key, targets);
    return [...targets];
  }

  /** An entry's agents and targets once it serves `more` as well. No folder that it has is given up. */
  serving(
    more: readonly string[],
    entry: Pick<LockEntry, "agents" | "targets"> | null,
  ): Pick<LockEntry, "agents" | "targets"> {
    const agents = [...new Set([...(entry?.agents ?? []), ...more])];
    return { agents, targets: this.cover(agents, entry?.targets) };
  }

  /** In link mode the managed copy comes first. Agents that share a folder share a spot. */
  spotsOf(
    name: string,
    { targets, mode, folder: leaf = name }: Pick<LockEntry, "targets" | "mode" | "folder">,
  ): Spot[] {
    const folders = new Set(targets.flatMap((id) => this.folderOf(id) ?? []));
    const linkTo = mode === "link" ? this.managedCopyOf(name) : null;
    const spots = [...folders].map((folder) => ({ path: join(folder, leaf), linkTo }));
    return linkTo ? [{ path: linkTo, linkTo: null }, ...spots] : spots;
  }

  /** Where agents find a skill: its spots, but for the managed copy. None while it is disabled. */
  pathsOf(name: string, entry: LockEntry): string[] {
    const spots = entry.disabled ? [] : this.spotsOf(name, { ...entry, mode: "copy" });
    return spots.map(({ path }) => path);
  }

  /** Null when the agent has no folder in this scope. */
  folderOf(target: string): string | null {
    if (!this.#folders.has(target)) {
      const agent = agentOfTarget(target);
      const folderFor = agent === target ? installFolderOf : ownFolderOf;
      const folder = folderFor(findHarness(agent), this.#workspace, this.#scope);
      this.#folders.set(target, folder && realPath(folder));
    }
    return this.#folders.get(target) ?? null;
  }

  /** The target for bytes that are meant for this agent alone, as far as it has a place for them. */
  ownTargetOf(agent: string): string {
    return this.folderOf(ownTarget(agent)) === this.folderOf(agent) ? agent : ownTarget(agent);
  }

  /** Every target that an agent gives, the usual ones first. */
  all(): string[] {
    const agents = HARNESSES.map(({ id }) => id);
    return [...agents, ...HARNESSES.filter(hasSecondFolder).map(({ id }) => ownTarget(id))];
  }

  /** Whether it is among `allFolders`. Resolving them all is slow, and it is mostly one already met. */
  isInstallFolder(folder: string): boolean {
    return [...this.#folders.values()].includes(folder) || this.allFolders().has(folder);
  }

  /** Every folder that an install can write skills into. */
  allFolders(): ReadonlySet<string> {
    this.#allFolders ??= new Set([
      ...this.all().flatMap((target) => this.folderOf(target) ?? []),
      this.#linked,
    ]);
    return this.#allFolders;
  }

  /** The first agent whose folder this is. */
  agentOf(folder: string): string {
    return HARNESSES.find(({ id }) => this.folderOf(id) === folder)?.id ?? "universal";
  }

  /** Where link mode keeps the copy that the agents' links lead to. */
  managedCopyOf(name: string): string {
    return join(this.#linked, name);
  }

  /** The agents that an entry is for, and those present that read its folders all the same. */
  readersOf({ agents, targets }: Pick<LockEntry, "agents" | "targets">): Harness[] {
    this.#present ??= detectHarnesses(this.#workspace, this.#scope);
    const others = this.#present.filter(({ id }) => targets.some((it) => this.serves(it, id)));
    return [...new Set([...agents.map(findHarness), ...others])];
  }

  /** Whether `agent` reads the folder of `target`. */
  serves(target: string, agent: string): boolean {
    const folder = this.folderOf(target);
    return folder !== null && this.#foldersReadBy(agent).has(folder);
  }

  #findCover(agents: readonly string[], kept: readonly string[]): string[] {
    const unserved = (targets: readonly string[]): string[] =>
      agents.filter((agent) => !targets.some((target) => this.serves(target, agent)));

    // The agent with the fewest choices goes first: its folder is needed anyway, and may serve others.
    const choices = (agent: string): string[] =>
      agents.filter((target) => this.serves(target, agent));
    const variety = (agent: string): number =>
      new Set(choices(agent).map((target) => this.folderOf(target))).size;
    const targets = [...kept];
    for (const agent of agents.toSorted().sort((left, right) => variety(left) - variety(right))) {
      if (targets.some((target) => this.serves(target, agent))) continue;
      const left = (target: string): number => unserved([...targets, target]).length;
      const [best = agent] = [agent, ...choices(agent)].sort((a, b) => left(a) - left(b));
      targets.push(best);
    }
    return targets;
  }

  #foldersReadBy(agent: string): Set<string> {
    let folders = this.#reads.get(agent);
    if (!folders) {
      const install = this.folderOf(agent);
      const reads = foldersReadBy(findHarness(agent), this.#workspace, this.#scope).map(realPath);
      folders = new Set(install ? [install, ...reads] : reads);
      this.#reads.set(agent, folders);
    }
    return folders;
  }
}

/** Commas separate ids, but may be part of a folder's name. */
export function agentIds(typed: readonly string[]): string[] {
  const single = typed.flatMap((list) => (isFolderAgent(list) ? list : list.split(",")));
  return [...new Set(single.map(agentId))];
}

/** An agent's id as the lock spells it. An unknown one is a usage error. */
function agentId(typed: string): string {
  return findHarness(typed.trim()).id;
}

function hasSecondFolder({ project, user }: Harness): boolean {
  return project.length > 1 || user.length > 1;
}
