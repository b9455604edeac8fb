// Searches the places that the user has named. There is no central index, and no other is asked.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { labelOf, mapAhead, type Options, Sources } from "@skillberth/review";
import { compareText, expected, type SkillberthError } from "@skillberth/schema";
import { type Lock, readLockFile, setsAmong } from "@skillberth/standing";
import { readSet } from "./follow/set-file.js";
import { type OfferedSkill, offeredIn, warningsOf } from "./plan/choose.js";
import { presenceIn } from "./plan/presence.js";

export interface FoundSkill
  extends Pick<OfferedSkill, "name" | "version" | "description" | "presence"> {
  /** A plugin lies in another source than its marketplace, and was not fetched. */
  kind: "skill" | "plugin";
  /** The registry, set or marketplace that lists it. */
  catalogue: string;
  /** What `planInstall` takes to get it. */
  install: { source: string; skill?: string; registry?: string };
  /** Its tags, and the plugins that it is part of. */
  tags: string[];
}

export interface FindOptions extends Options {
  /** Search these sources, or `registry`, in place of all that is configured. */
  sources?: readonly string[];
}

export interface Findings {
  /** Best first. */
  skills: FoundSkill[];
  searched: string[];
  unread: { catalogue: string; error: SkillberthError }[];
  warnings: string[];
}

interface Catalogue {
  label: string;
  list(): Promise<Listed[]>;
}

type Listed = Omit<FoundSkill, "catalogue">;

/** The skills that match every word of `term`; with none, all. Nothing is vetted. */
export async function findInCatalogues(term: string, options: FindOptions): Promise<Findings> {
  const { relevance } = await import("@skillberth/registry");
  const search = new Search(term, options);
  const found = new Map<string, FoundSkill>();
  try {
    const catalogues = search.catalogues();
    for await (const [{ label }, result] of mapAhead(catalogues, ({ list }) => list())) {
      if (result.status === "rejected") search.miss(label, result.reason);
      for (const skill of result.status === "fulfilled" ? result.value : []) {
        const key = JSON.stringify(skill.install);
        if (!found.has(key)) found.set(key, { ...skill, catalogue: label });
      }
    }
    const skills = [...found.values()]
      .map((skill) => {
        const score = relevance({ ...skill, description: skill.description ?? "" }, term);
        return { skill, score };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || compareText(a.skill.name, b.skill.name))
      .map(({ skill }) => skill);
    const { unread, warnings } = search;
    return { skills, searched: catalogues.map(({ label }) => label), unread, warnings };
  } finally {
    await search.sources.close();
  }
}

class Search {
  readonly unread: Findings["unread"] = [];
  readonly warnings: string[] = [];
  readonly sources: Sources;
  readonly #lock: Lock;
  readonly #followed: string[];

  constructor(
    private readonly term: string,
    private readonly options: FindOptions,
  ) {
    this.sources = new Sources({ ...options, registry: undefined });
    const { lock, sets } = readLockFile(options.scope);
    this.#lock = lock;
    this.#followed = setsAmong(sets.keys(), lock.values());
  }

  catalogues(): Catalogue[] {
    const { registry, sources = [], scope, workspace } = this.options;
    if (registry !== undefined || sources.length > 0) {
      const named = sources.map((location) => this.#marketplace({ location, base: workspace.cwd }));
      return registry === undefined ? named : [this.#registry(registry), ...named];
    }
    const { registry: usual, registries, marketplaces = [], sets = [] } = this.sources.config;
    const followed = this.#followed.map((location) => ({ location, base: scope.root }));
    const allSets = new Map([...sets, ...followed].map((set) => [spelled(set), set]));
    // With none configured, a publish goes to the user's own folder.
    const hasDefault = usual
      ? !registries.has(usual.location)
      : existsSync(resolve(workspace.user.stateDir, "registry"));
    return [
      ...(hasDefault ? [this.#registry(undefined)] : []),
      ...[...registries.keys()].map((name) => this.#registry(name)),
      ...[...allSets.values()].map((set) => this.#set(set)),
      ...marketplaces.map((marketplace) => this.#marketplace(marketplace)),
    ];
  }

  miss(catalogue: string, error: unknown): void {
    this.unread.push({ catalogue, error: expected(error) });
  }

  #registry(registry: string | undefined): Catalogue {
    const { config } = this.sources;
    const list = async (): Promise<Listed[]> => {
      const { searchRegistry } = await import("@skillberth/registry");
      const found = await searchRegistry(this.term, { ...this.options, config, registry });
      const presenceOf = presenceIn(this.#lock, this.options);
      const place = { kind: "registry", id: found.registry, location: found.registry } as const;
      return found.skills.map(({ name, version, description, tags }) => ({
        ...{ name, version, description, tags, kind: "skill" },
        presence: presenceOf([{ name, origin: { ...place, path: name } }]),
        install: { source: name, registry },
      }));
    };
    return { label: labelOf(registry ?? config.registry?.location ?? "your own registry"), list };
  }

  #marketplace(place: Place): Catalogue {
    return { label: labelOf(place.location), list: () => this.#offeredBy(spelled(place), null) };
  }

  /** A source of it that cannot be read does not hide the others. */
  #set({ location, base }: Place): Catalogue {
    const list = async (): Promise<Listed[]> => {
      const listed: Listed[] = [];
      for (const { text, skills } of (await readSet(location, base, this.options)).parts) {
        try {
          listed.push(...(await this.#offeredBy(text, skills)));
        } catch (error) {
          this.miss(labelOf(text), error);
        }
      }
      return listed;
    };
    return { label: labelOf(location), list };
  }

  async #offeredBy(source: string, names: string[] | null): Promise<Listed[]> {
    const opened = await this.sources.open(source);
    this.warnings.push(...warningsOf(opened));
    const offered = await offeredIn(source, opened, names, presenceIn(this.#lock, this.options));
    return offered
      .filter(({ remote }) => !remote?.problem)
      .map(({ name, version, description, presence, plugins = [], remote, choice }) => ({
        ...{ name, version, description, presence, tags: plugins },
        kind: remote ? "plugin" : "skill",
        install: { source, skill: choice ?? name },
      }));
  }
}

interface Place {
  location: string;
  base: string;
}

/** A spelling that means the same from any folder. */
function spelled({ location, base }: Place): string {
  const path = resolve(base, location);
  return location.startsWith(".") || existsSync(path) ? path : location;
}
