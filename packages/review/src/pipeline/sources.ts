import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { LoadedSkill, SkippedPath } from "@skillberth/bundle";
import { findOwnSkill, type OwnSkill } from "@skillberth/discover";
import type { ExportCache } from "@skillberth/export";
import type {
  RemotePlugin,
  ResolvedSource,
  Resolver,
  Revision,
  SourceSkill,
} from "@skillberth/registry";
import type { SkillberthError } from "@skillberth/schema";
import { advise, blank, expected, next, unsafe, usage } from "@skillberth/schema";
import type { LockEntry, LockedSource } from "@skillberth/standing";
import {
  folderOf,
  folderOrigin,
  lockedSourceOf,
  type Ownership,
  originOf,
  ownershipIn,
  withEndingsOf,
} from "@skillberth/standing";
import { type Policy, waitingTimeFor } from "@skillberth/trust";
import { satisfiesRange } from "@skillberth/versions";
import {
  type Config,
  contains,
  loadConfig,
  type Origin,
  parseSource,
  portableRelative,
  type Scope,
  scopesOf,
  type Workspace,
} from "@skillberth/workspace";

/** What every operation takes. */
export interface Options {
  workspace: Workspace;
  /** Whose folders, lock and policy it concerns. */
  scope: Scope;
  /** Where a bare name is looked up: a location, or a name from the configuration. */
  registry?: string;
  /** Use only what is cached or on this machine. */
  offline?: boolean;
  /** Write nothing, not even to a cache. Such a plan cannot be applied. */
  dryRun?: boolean;
  /** A person is there, so git may ask for a password. */
  interactive?: boolean;
  /** Called after each of `total` skills. */
  onProgress?(name: string, total: number): void;
  /** Called again and again while a source is fetched. `progress` is git's words, or a size. */
  onFetch?(location: string, progress: string): void;
}

/** A skill that could be installed. Its files have not been read. */
export interface Offer extends Omit<SourceSkill, "header" | "diagnostics"> {
  version: string | null;
  description: string | null;
  /** How the lock would record it. */
  source: LockedSource;
  selfContained: boolean;
  own: Ownership;
}

export interface OpenedSource {
  offers: Offer[];
  /** The skills that the spelling itself chose, as in `owner/repo@skill`. */
  preselected: string[];
  /** The folder that was searched. */
  within?: string;
  /** Parts of the source that could not be searched. */
  skipped: SkippedPath[];
  warnings: string[];
  /** Fetches the chosen skills' files in one go. */
  prefetch(chosen: readonly Offer[]): Promise<void>;
  /** @internal */
  plugins?: ResolvedSource["plugins"];
  /** @internal */
  unlisted?: ResolvedSource["unlisted"];
  /** @internal */
  at?(folder: string): Promise<OpenedSource>;
  /** @internal */
  remote?(): Promise<RemotePlugin<OpenedSource>[]>;
  /** @internal What typed names stand for that are no listed skill's: see `withNamed`. */
  named?: ReadonlyMap<string, Offer[]>;
}

/** The first step of the pipeline: from what was typed or locked to offers. */
export class Sources {
  readonly config: Config;
  /** Its waiting time decides what is offered. Without it the newest is. */
  policy: Policy | null = null;
  readonly #options: Options;
  readonly ownershipOf: (path: string) => Ownership;
  #exports: ExportCache | undefined;
  #resolver: Promise<Resolver> | undefined;

  constructor(options: Options) {
    this.#options = options;
    this.config = loadConfig(options.workspace, options.scope);
    this.ownershipOf = ownershipIn(options.workspace);
  }

  /** A bare name is an own skill if there is one and no registry was named. */
  async open(text: string, selfContained = false): Promise<OpenedSource> {
    const own = this.#options.registry === undefined ? this.#ownNamedBy(text) : null;
    if (own) {
      return { offers: [own], preselected: [], skipped: [], warnings: [], async prefetch() {} };
    }
    return this.#opened(await (await this.#resolve()).resolveSource(text), selfContained);
  }

  #opened(source: ResolvedSource, selfContained: boolean): OpenedSource {
    const offered = new Map(source.skills.map((it) => [this.#offer(it, selfContained), it]));
    const { at, remote } = source;
    return {
      ...source,
      offers: [...offered.keys()],
      at: at && (async (folder) => this.#opened(await at(folder), selfContained)),
      remote: async () =>
        ((await remote?.()) ?? []).map((plugin) => ({
          ...plugin,
          open: async () => this.#opened(await plugin.open(), false),
        })),
      prefetch: (chosen) => source.prefetch(chosen.flatMap((offer) => offered.get(offer) ?? [])),
    };
  }

  /** Finds a locked skill at its source again. */
  async reopen(
    name: string,
    entry: Pick<LockEntry, "source" | "selfContained"> & { digest?: string },
    revision: Revision,
  ): Promise<Offer> {
    const offer = await this.#locate(name, entry, revision);
    const { digest } = entry;
    if (offer.origin.kind !== "folder" || digest === undefined) return offer;
    // Git may have checked the folder out with other line endings than it was locked with.
    const load = async (): Promise<LoadedSkill> => {
      const skill = await offer.load();
      return { ...skill, tree: withEndingsOf(skill.tree, digest) ?? skill.tree };
    };
    return { ...offer, load };
  }

  async #locate(
    name: string,
    entry: Pick<LockEntry, "source" | "selfContained">,
    revision: Revision,
  ): Promise<Offer> {
    const { workspace, scope } = this.#options;
    const origin = originOf(entry.source, workspace, scope);
    const redirect = next("update", { subject: name, scope, from: blank("source") });
    if (!origin) {
      throw unsafe(
        "source-unknown",
        `${name} was adopted from a folder, so there is no source to fetch it from.`,
        advise`Commit its folder, or name a source with ${redirect}.`,
      );
    }
    if (entry.source.kind !== "own") {
      try {
        const skill = await (await this.#resolve()).resolveOrigin(origin, revision);
        return this.#offer(skill, entry.selfContained === true);
      } catch (error) {
        const { code, message } = expected(error);
        if (code !== "source-missing" || origin.kind === "npm") throw error;
        throw unsafe(code, message, advise`Put it back. If it has moved, use ${redirect}.`);
      }
    }
    const load = (): Promise<LoadedSkill> => this.#export(origin);
    const own = this.ownershipOf(origin.location);
    const unread = { version: null, description: null };
    return { name, origin, load, own, source: entry.source, selfContained: false, ...unread };
  }

  /** All that a locked source offers now, below `within`. Null if it is no source of several. */
  async around(
    { source, selfContained }: Pick<LockEntry, "source" | "selfContained">,
    revision: Revision,
    within = "",
  ): Promise<OpenedSource | null> {
    const { workspace, scope } = this.#options;
    const origin = source.kind === "own" ? null : originOf(source, workspace, scope);
    if (!origin) return null;
    const resolved = await (await this.#resolve()).resolveAround(origin, revision, within);
    return this.#opened(resolved, selfContained === true);
  }

  /** An offer as it was at each recent commit that changed it, newest first. */
  async *historyOf({ origin }: Offer): AsyncGenerator<Offer> {
    const resolver = await this.#resolve();
    for await (const skill of resolver.historyOf(origin)) yield this.#offer(skill, false);
  }

  /** An own skill as it would be exported. The scope's own library comes first. */
  own(name: string, range = "*"): Offer | null {
    const { workspace, scope } = this.#options;
    const others = scopesOf(workspace).filter(({ kind }) => kind !== scope.kind);
    const skill = findOwnSkill(workspace, name, [scope, ...others]);
    const fits = skill && satisfiesRange(skill.header.version, range, { includePrerelease: true });
    return fits ? this.#offerOwn(skill) : null;
  }

  /** The newest release in a range: in the registry at `location`, else in the one configured. */
  async release(name: string, range: string, location?: string): Promise<Offer> {
    const resolver = await this.#resolve();
    const ref = range === "*" ? undefined : range;
    if (location !== undefined) {
      const origin: Origin = { kind: "registry", id: location, location, path: name, ref };
      return this.#offer(await resolver.resolveOrigin(origin, "latest"), false);
    }
    const { skills } = await resolver.resolveSource(`${name}@${ref ?? ""}`);
    return this.#offer(skills[0] as SourceSkill, false);
  }

  /** Whether a locked release was yanked or deprecated since. */
  async marksOn({ source }: Pick<LockEntry, "source">): ReturnType<Resolver["marksOn"]> {
    const { workspace, scope } = this.#options;
    const origin = source.kind === "registry" && originOf(source, workspace, scope);
    return origin ? (await this.#resolve()).marksOn(origin) : {};
  }

  async close(): Promise<void> {
    await (await this.#resolver)?.close();
  }

  #resolve(): Promise<Resolver> {
    const waitingDays = (id: string): number =>
      (this.policy && waitingTimeFor(this.policy, id)?.days) ?? 0;
    // Loaded on need: a restore from the cache opens no source.
    this.#resolver ??= import("@skillberth/registry").then(({ createResolver }) =>
      createResolver({ ...this.#options, config: this.config, waitingDays }),
    );
    return this.#resolver;
  }

  #ownNamedBy(text: string): Offer | null {
    // Own skills may have names, such as one with a space, that are no spelling of a source.
    if (/[/\\:]|^\./.test(text)) return null;
    if (!text.includes("@")) return this.own(text);
    const { kind, skill, ref } = parseSource(text, this.#options.workspace);
    return kind === "registry" && skill ? this.own(skill, ref) : null;
  }

  #offer(
    { name, header, origin, load, diagnostics: _, ...facts }: SourceSkill,
    gather: boolean,
  ): Offer {
    const isFolder = origin.kind === "folder";
    if (gather && !isFolder) {
      throw usage(
        "self-contained-needs-folder",
        `--self-contained gathers from a folder on this machine, which ${origin.location} is not.`,
        "Clone or unpack it, and name that folder.",
      );
    }
    return {
      name,
      origin,
      ...facts,
      version: header.version,
      description: header.description,
      source: lockedSourceOf(origin, this.#options.scope),
      selfContained: gather,
      own: isFolder ? this.ownershipOf(folderOf(origin)) : null,
      load: gather ? () => this.#export(origin) : load,
    };
  }

  #offerOwn({ name, header, path, scope }: OwnSkill): Offer {
    const origin = folderOrigin(path);
    const within = portableRelative(scope.libraryRoot, path);
    return {
      name,
      origin,
      version: header.version,
      description: header.description,
      source: { kind: "own", location: scope.kind, path: within },
      selfContained: false,
      own: this.ownershipOf(path),
      load: () => this.#export(origin),
    };
  }

  async #export(origin: Origin): Promise<LoadedSkill> {
    const { ExportCache, exportOptionsFor, prepareExport } = await import("@skillberth/export");
    const { workspace, scope } = this.#options;
    const path = join(origin.location, origin.path);
    if (!existsSync(path)) {
      const hint = advise`Put it back, or use ${next("remove", { subject: basename(path, ".md"), scope })}.`;
      throw unsafe("source-missing", `${path} does not exist.`, hint);
    }
    const { root } = exportOptionsFor(workspace, path);
    const widest = contains(origin.id, root) && !contains(origin.id, workspace.home);
    this.#exports ??= new ExportCache();
    const { limits } = this.config;
    const options = { root: widest ? origin.id : root, limits, cache: this.#exports };
    return { ...(await prepareExport(path, options)), signer: null, seal: null };
  }
}

/** Whether a source was reached, and has no such skill or version. */
export function isMissingSkill({ code }: SkillberthError): boolean {
  return ["skill-missing", "version-missing"].includes(code);
}

export async function unlessMissing<T>(search: Promise<T>): Promise<T | null> {
  try {
    return await search;
  } catch (error) {
    if (isMissingSkill(expected(error))) return null;
    throw error;
  }
}
