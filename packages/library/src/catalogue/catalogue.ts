import {
  type Discovery,
  findHarness,
  folderNameOf,
  foldersReadBy,
  type Root,
  rootsReadBy,
  type Skipped,
} from "@skillberth/discover";
import {
  advise,
  closestMatch,
  compareText,
  next,
  type SkillberthError,
  type SkillType,
  usage,
} from "@skillberth/schema";
import { readLock, type State, sourceFilter } from "@skillberth/standing";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { type Distribution, isWinner, qualifiedName, type Skill } from "../skill.js";
import { countingSince, loadsByAgent } from "../usage/counts.js";
import { type Graph, graphOf, type HierarchyNode, hierarchyOf } from "./hierarchy.js";
import type { IndexChanges } from "./indexer.js";
import { type Match, type SearchIndex, type SearchOptions, search } from "./search.js";

export interface Filter {
  scope?: Scope["kind"];
  type?: SkillType;
  /** Only skills in a folder that one of these harnesses reads. */
  agents?: readonly string[];
  category?: string;
  tag?: string;
  distribution?: Distribution;
  state?: State;
  /** Only what was installed from this source or set. */
  source?: string;
  /** Also the folders that a lock wants, and in which there is no skill. */
  absent?: boolean;
  status?: "active" | "inactive" | "shadowed" | "broken" | "unused";
}

export interface Stats {
  /** Those that are neither broken nor shadowed. */
  skills: number;
  loads: number;
  /** When counting began, as an ISO time. Before it, "never used" says nothing. */
  since: string | null;
  /** The loads that the guard or a transcript told of, by the agent's id. */
  byAgent: Record<string, number>;
  mostUsed: Skill[];
  neverUsed: Skill[];
  unreadable: Skill[];
  shadowed: Skill[];
}

const STATUSES: Record<NonNullable<Filter["status"]>, (skill: Skill) => boolean> = {
  active: (skill) => isWinner(skill) && skill.active,
  inactive: ({ active }) => !active,
  shadowed: ({ shadowed }) => shadowed,
  broken: ({ broken }) => broken,
  unused: (skill) => isWinner(skill) && skill.loads === 0,
};

interface Parts extends Discovery {
  warnings: readonly string[];
  skills: Skill[];
  absent: Skill[];
  changes: IndexChanges;
  workspace: Workspace;
  index: SearchIndex;
}

/** The library at one moment. Asking it touches no skill's file, so a server can keep one. */
export class Catalogue {
  /** Strongest first, with the broken and the shadowed. */
  readonly skills: readonly Skill[];
  /** What a lock wants and no folder holds. These have only what the lock says of them. */
  readonly absent: readonly Skill[];
  readonly roots: Root[];
  readonly skipped: Skipped[];
  /** What was amiss with the locks and the policy at this reading. */
  readonly warnings: readonly string[];
  readonly changes: IndexChanges;
  readonly #workspace: Workspace;
  readonly #index: SearchIndex;
  #names: Map<string, Skill> | undefined;

  constructor({ skills, absent, roots, skipped, warnings, changes, workspace, index }: Parts) {
    this.warnings = warnings;
    this.absent = absent;
    this.skills = skills;
    this.roots = roots;
    this.skipped = skipped;
    this.changes = changes;
    this.#workspace = workspace;
    this.#index = index;
  }

  /** By name; namesakes strongest first. */
  list(filter: Filter = {}): Skill[] {
    const { scope, type, agents = [], category, tag, distribution, state, status } = filter;
    const same = (left: string | null, right: string): boolean =>
      left?.toLowerCase() === right.toLowerCase();
    const ids = agents.includes("*") ? [] : agents.flatMap((list) => list.split(","));
    const roots = new Set(ids.flatMap((id) => this.#foldersReadBy(id)));
    const isFromSource = this.#cameFrom(filter.source);
    return [...this.skills, ...(filter.absent ? this.absent : [])]
      .filter(
        (skill) =>
          (!scope || skill.scope === scope) &&
          (!type || skill.type === type) &&
          (ids.length === 0 || roots.has(skill.root)) &&
          (!category || same(skill.category, category)) &&
          (!tag || skill.tags.some((own) => same(own, tag))) &&
          (!distribution || skill.distribution === distribution) &&
          (!state || skill.state === state) &&
          isFromSource(skill) &&
          (!status || STATUSES[status](skill)),
      )
      .sort((left, right) => compareText(left.name, right.name));
  }

  /** The skill that a name stands for: a winner, `plugin:name`, a folder's name, a broken one. */
  find(name: string): Skill | null {
    if (!this.#names) {
      const sound = this.skills.filter(({ broken }) => !broken);
      const claims = [
        ...sound.map((skill) => [skill.name, skill] as const),
        ...sound.map((skill) => [qualifiedName(skill), skill] as const),
        ...sound.map((skill) => [folderNameOf(skill), skill] as const),
        ...this.skills.map((skill) => [skill.name, skill] as const),
        ...this.skills.map((skill) => [folderNameOf(skill), skill] as const),
      ];
      this.#names = new Map(claims.reverse());
    }
    return this.#names.get(name.normalize("NFC")) ?? null;
  }

  findAbsent(name: string): Skill | null {
    const wanted = name.normalize("NFC");
    return this.absent.find((skill) => [skill.name, folderNameOf(skill)].includes(wanted)) ?? null;
  }

  /** Like `find`, but throws a usage error that names the nearest skill. */
  get(name: string): Skill {
    const skill = this.find(name);
    if (skill) return skill;
    throw this.notFound(name);
  }

  /** @internal */
  notFound(name: string): SkillberthError {
    const absent = this.findAbsent(name);
    if (absent) {
      const restore = next("install-locked", { scope: absent.scope });
      const message = `${name} is in the lock, but there is no skill at ${absent.dir}.`;
      return usage("skill-not-found", message, advise`Restore it with ${restore}.`);
    }
    const near = closestMatch(
      name,
      this.skills.map((other) => other.name),
    );
    return usage(
      "skill-not-found",
      `There is no skill called "${name}".`,
      near
        ? `Did you mean ${near}?`
        : advise`See every skill with ${next("list")}, or find one with ${next("search")}.`,
    );
  }

  /** Best first, by relevance blended with use. Broken and shadowed skills are left out. */
  search(query: string, options: SearchOptions = {}): Promise<Match[]> {
    return search(this.#index, this.skills, query, options);
  }

  graph(): Graph {
    return graphOf(this);
  }

  hierarchy(type?: SkillType): HierarchyNode[] {
    return hierarchyOf(this.graph(), type);
  }

  stats(): Stats {
    const skills = this.list();
    const winners = skills.filter(isWinner);
    const used = skills.filter(({ loads }) => loads > 0);
    return {
      skills: winners.length,
      loads: used.reduce((total, { loads }) => total + loads, 0),
      since: this.#index.store.use((database) => database && countingSince(database)),
      byAgent: this.#index.store.use((it) => (it ? loadsByAgent(it, this.#workspace) : {})),
      mostUsed: used.sort((left, right) => right.loads - left.loads),
      neverUsed: skills.filter(STATUSES.unused),
      unreadable: skills.filter(STATUSES.broken),
      shadowed: skills.filter(STATUSES.shadowed),
    };
  }

  #cameFrom(text: string | undefined): (skill: Skill) => boolean {
    if (text === undefined) return () => true;
    const tests = scopesOf(this.#workspace).map((scope) => {
      const [isWanted, lock] = [sourceFilter(text, this.#workspace, scope), readLock(scope)];
      return (skill: Skill): boolean => {
        const { source } = skill;
        if (skill.scope !== scope.kind || !source) return false;
        const { kind } = source;
        if (kind === "plugin" || kind === "bundled") return false;
        const set = skill.state === "unmanaged" ? undefined : lock.get(folderNameOf(skill))?.set;
        return isWanted({ source: { ...source, kind }, set });
      };
    });
    return (skill) => tests.some((test) => test(skill));
  }

  /** Also those that do not exist yet, where an absent skill belongs. */
  #foldersReadBy(agent: string): string[] {
    const [harness, workspace] = [findHarness(agent), this.#workspace];
    const named = scopesOf(workspace).flatMap((scope) => foldersReadBy(harness, workspace, scope));
    return [...rootsReadBy(harness, workspace, this.roots).map(({ path }) => path), ...named];
  }
}
