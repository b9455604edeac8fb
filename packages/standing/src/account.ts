import { basename, dirname, join } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import {
  type InstalledPlugin,
  installedPlugins,
  listOwnPaths,
  type OwnFolders,
  type Skipped,
} from "@skillberth/discover";
import {
  advise,
  expected,
  type Limits,
  next,
  SkillberthError,
  systemCode,
  wordHint,
} from "@skillberth/schema";
import { loadPolicy, type Policy, type PolicyOptions } from "@skillberth/trust";
import type { VetReport, Vetter } from "@skillberth/vet";
import {
  contains,
  loadConfig,
  type Origin,
  openWorkspace,
  realPath,
  type Scope,
  scopeFor,
  scopesOf,
  type Workspace,
} from "@skillberth/workspace";
import { type Folder, placeResolver } from "./folders.js";
import { readForeignOrigins } from "./foreign-lock.js";
import type { LockEntry } from "./lock/entry.js";
import { lockPath } from "./lock/format.js";
import { librariesOf, type Ownership, ownershipIn } from "./ownership.js";
import { Placements } from "./placements.js";
import { PluginStanding } from "./plugin.js";
import { Standing } from "./standing.js";

/** Without `fetch`, an organisation's policy is read from its cached copy. */
export type AccountOptions = PolicyOptions;

/**
 * Opens the account of every skill folder that can be seen from a workspace. Throws on a lock that
 * cannot be read. A policy that cannot be is thrown only by the questions that need it.
 */
export async function openAccount(
  workspace: Workspace,
  options: AccountOptions = {},
): Promise<Account> {
  const policy = await loadPolicy(workspace, scopeFor(workspace), options).catch(expected);
  return new Account(workspace, options, policy);
}

/** Locks, receipts and policy as they were when it was opened. Open a new one for each request. */
export class Account {
  readonly limits: Limits;
  readonly scopes: readonly Placements[];
  /** Other installers' locks and agents' lists of plugins that could not be read. */
  readonly skipped: Skipped[] = [];
  /** Whose own skill the folder or one file at a path is. */
  readonly ownershipOf: (path: string) => Ownership;
  /** @internal Where each scope's own skills lie. */
  readonly libraries: readonly OwnFolders[];
  /** @internal */
  readonly placeOf = placeResolver();
  readonly #policy: Policy | SkillberthError;
  readonly #foreign = new Map<Scope, Map<string, Origin>>();
  readonly #ownPaths = new Map<Scope, Map<string, string>>();
  readonly #others = new Map<string, Promise<Account>>();
  readonly #plugins = new Map<InstalledPlugin, PluginStanding>();
  #installed: InstalledPlugin[] | undefined;
  #userPolicy: Promise<Policy> | undefined;
  #vetter: Promise<Vetter> | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly options: AccountOptions,
    policy: Policy | SkillberthError,
  ) {
    this.#policy = policy;
    this.limits = loadConfig(workspace).limits;
    this.scopes = scopesOf(workspace).map((scope) => new Placements(workspace, scope));
    this.libraries = librariesOf(workspace);
    const ownershipOf = ownershipIn(workspace, this.scopes, this.libraries);
    this.ownershipOf = (path) => {
      try {
        return ownershipOf(path);
      } catch (error) {
        // A link that loops leads into nobody's library.
        if (systemCode(error)) return null;
        throw error;
      }
    };
  }

  /** The nearest scope's. Its restrictions cover the user's skills too, since here they are used. */
  get policy(): Policy {
    if (this.#policy instanceof SkillberthError) throw this.#policy;
    return this.#policy;
  }

  get policyFault(): SkillberthError | null {
    return this.#policy instanceof SkillberthError ? this.#policy : null;
  }

  /** What had to be assumed of a lock or a receipt. */
  get warnings(): string[] {
    return this.scopes.flatMap(({ scope, conflicted, warnings }) => {
      const settle = advise`${lockPath(scope)} holds git's conflict markers, and is read as both sides come to. Write that down with ${next("install-locked", { scope })}.`;
      return conflicted ? [wordHint(settle), ...warnings] : warnings;
    });
  }

  /** A project's reviews and sources confer nothing on the user's skills. */
  async policyOf(scope: Scope): Promise<Policy> {
    if (scope.kind === this.policy.scope) return this.policy;
    this.#userPolicy ??= loadPolicy(this.workspace, scope, this.options);
    return this.#userPolicy;
  }

  /** Reads the folder, once. The answer speaks of exactly the bytes that it holds. */
  standingOf(folder: Folder, content?: string): Standing {
    return new Standing(this, folder, content);
  }

  /** The plugins that agents have installed, switched off or not. Each is read once. */
  plugins(only: (plugin: InstalledPlugin) => boolean = () => true): PluginStanding[] {
    this.#installed ??= installedPlugins(this.workspace, this.skipped);
    return this.#installed.filter(only).map((installed) => {
      const standing = this.#plugins.get(installed) ?? new PluginStanding(this, installed);
      this.#plugins.set(installed, standing);
      return standing;
    });
  }

  /** @internal The plugins whose ban would hold on a folder. Without a ban none needs to be read. */
  pluginsOver({ root, path }: Folder): PluginStanding[] {
    if (this.policyFault || this.policy.bans.length === 0) return [];
    const real = this.placeOf(path);
    return this.plugins((plugin) => {
      // Several of Claude Code's can share one folder. An extension's skills are found without a key.
      const mayHold = root?.plugin
        ? plugin.key === root.plugin
        : plugin.agent === "gemini-cli" && root?.kind === "harness";
      return mayHold && (contains(plugin.path, path) || contains(realPath(plugin.path), real));
    });
  }

  /** The account that answers for a folder: that of another project, if it lies in one. */
  async accountFor({ root }: Folder): Promise<Account> {
    if (!root?.elsewhere) return this;
    const { project } = openWorkspace({ ...this.workspace, cwd: dirname(dirname(root.path)) });
    if (!project || project.root === this.workspace.project?.root) return this;
    const inner = { ...this.workspace, cwd: project.root, project };
    const opening = this.#others.get(project.root) ?? openAccount(inner, this.options);
    this.#others.set(project.root, opening);
    return opening;
  }

  /** The folders that a lock wants and that discovery has not `found`. */
  foldersBesides(found: readonly Folder[]): Folder[] {
    const known = new Set(found.map(({ path }) => this.placeOf(path)));
    return this.scopes.flatMap((placements) => {
      const { lock, targets, scope } = placements;
      const wanted = [...lock].flatMap(([name, entry]) => targets.pathsOf(name, entry));
      return wanted.filter((path) => !known.has(path)).map((path) => ({ path, scope: scope.kind }));
    });
  }

  /** The lock entry that disables a name, in one scope or in any. */
  disabledAs(name: string, kind?: Scope["kind"]): { name: string; scope: Scope } | null {
    const isIt = ([folder, entry]: [string, LockEntry]): boolean =>
      entry.disabled === true && (folder === name || entry.name === name);
    for (const { scope, disabled } of this.scopes) {
      const [folder] = (kind ?? scope.kind) === scope.kind ? (disabled.find(isIt) ?? []) : [];
      if (folder !== undefined) return { name: folder, scope };
    }
    return null;
  }

  /** Call it after `assess`, which may have started a thread. */
  async close(): Promise<void> {
    const vetter = this.#vetter;
    this.#vetter = undefined;
    await (await vetter)?.close();
    for (const other of this.#others.values()) await (await other.catch(() => null))?.close();
  }

  /** @internal A project's agent folder may be a link to the user's, whose lock then answers for it. */
  placementsAt(path: string, kind: Scope["kind"]): Placements {
    const claiming = this.scopes.find((placements) => placements.claims(path));
    return (claiming ?? this.scopes.find(({ scope }) => scope.kind === kind)) as Placements;
  }

  /** @internal */
  foreignOriginOf(scope: Scope, name: string): Origin | null {
    const origins =
      this.#foreign.get(scope) ?? readForeignOrigins(this.workspace, scope, this.skipped);
    this.#foreign.set(scope, origins);
    return origins.get(name) ?? null;
  }

  /** @internal Whether a path lies in a library, whoever wrote what is there. */
  isInLibrary(path: string): boolean {
    return this.libraries.some((library) => library.holding(path) !== null);
  }

  /** @internal The folder of that name in a scope's library. */
  ownPathOf(name: string, scope: Scope): string | null {
    const paths =
      this.#ownPaths.get(scope) ?? new Map(listOwnPaths(scope).map((it) => [basename(it), it]));
    this.#ownPaths.set(scope, paths);
    return paths.get(name) ?? null;
  }

  /** @internal */
  async vet(tree: SkillTree): Promise<VetReport> {
    const { teamRules } = this.policy;
    const cacheDir = join(this.workspace.user.stateDir, "cache");
    const { dryRun } = this.options;
    this.#vetter ??= import("@skillberth/vet").then(({ createVetter }) =>
      createVetter({ cacheDir, dryRun, teamRules }),
    );
    return (await this.#vetter).vet(tree);
  }
}
