// The account of a plugin that an agent installed. No lock has it and this machine did not see it
// arrive, so where it is said to be from can only ban it: its trust rests on a review of its digest.
import { join } from "node:path";
import {
  folderSource,
  locateSkills,
  type PluginComponent,
  pluginAtRoot,
  readAtOnce,
  readPlugin,
  type SkillTree,
} from "@skillberth/bundle";
import type { InstalledPlugin } from "@skillberth/discover";
import { expected, hinted, type SkillberthError } from "@skillberth/schema";
import { type BanMatch, type Identity, pluginIdentity, type TrustClass } from "@skillberth/trust";
import { type Origin, parseSource, type Scope, scopeFor } from "@skillberth/workspace";
import type { Account } from "./account.js";
import { adviceOn } from "./advice.js";
import { Judgement } from "./judgement.js";
import { emptyTree, NO_ROUTE } from "./provenance.js";
import type { Assessed } from "./standing.js";

export class PluginStanding {
  readonly name: string;
  readonly version: string | null;
  readonly license: string | null = null;
  readonly path: string;
  readonly scope: Scope;
  /** Its own files, without its skills. Null when `fault` kept them from being read. */
  readonly found: SkillTree | null = null;
  readonly fault: SkillberthError | null = null;
  readonly components: PluginComponent[] = [];
  /** What bans and reviews know it by. Its origin is the agent's word. */
  readonly identity: Identity;
  readonly #account: Account;
  readonly #judgement: Judgement;
  #shelves: string[] = [];

  constructor(
    account: Account,
    readonly installed: InstalledPlugin,
  ) {
    const { key, entry, path, scope } = installed;
    this.#account = account;
    this.path = path;
    this.scope = scopeFor(account.workspace, scope === "user");
    this.name = entry.name;
    this.version = entry.version;
    try {
      const files = folderSource(path);
      const plugin = pluginAtRoot(files, entry);
      this.name = plugin.name;
      this.version = plugin.version;
      this.license = plugin.license ?? null;
      this.#shelves = plugin.shelves;
      const loaded = readAtOnce(readPlugin(files, plugin, { limits: account.limits }));
      this.found = loaded.tree;
      this.components = loaded.components;
    } catch (error) {
      this.fault = expected(error);
    }

    // Its name can still be checked, so that making it unreadable does not hide it from a ban.
    const tree = this.found ?? emptyTree("");
    const facts = { name: this.name, version: this.version, origin: this.#claimed() };
    this.identity = pluginIdentity(facts, tree, [entry.name, key]);
    const proven = { ...this.identity, ...NO_ROUTE };
    this.#judgement = new Judgement(
      { digest: tree.digest, identities: [this.identity], admitted: false, proven, routes: [] },
      null,
    );
  }

  /** An account reads each plugin once. This is the same plugin as it is now. */
  readAgain(): PluginStanding {
    return new PluginStanding(this.#account, this.installed);
  }

  get ban(): BanMatch | null {
    return this.#judgement.banIn(this.#account.policy);
  }

  /** The class of the bytes found, without vetting. Null when they cannot be read. */
  async trust(): Promise<TrustClass | null> {
    if (this.ban) return "blacklisted";
    if (!this.found) return null;
    const policy = await this.#account.policyOf(this.scope);
    return this.#judgement.classIn(policy, [], this.#account.workspace.now());
  }

  /** Vets the bytes found and decides on them. */
  async assess(): Promise<Assessed> {
    if (!this.found) throw this.fault;
    const account = this.#account;
    const policy = this.ban ? account.policy : await account.policyOf(this.scope);
    const report = await account.vet(this.found);
    const now = account.workspace.now();
    const { subject, decision: made } = this.#judgement.decideIn(policy, [], report, now);
    if (made.allowed) return { subject, report, decision: made };
    // Nobody can rewrite a plugin with this tool, nor take it out of its agent.
    const hint = made.approvable ? adviceOn(this, made) : this.removal;
    return { subject, report, decision: { ...made, ...hinted(hint) } };
  }

  get removal(): string {
    const { key, agent } = this.installed;
    return `Uninstall ${key} in ${agent}. Until then its hooks and servers run: the guard stops only its skills.`;
  }

  /** The folders of its skills. */
  skills(): string[] {
    if (this.#shelves.length === 0) return [];
    const [files, { limits }] = [folderSource(this.path), this.#account];
    const found = this.#shelves.flatMap(
      (within) => locateSkills(files, { within, limits }).locations,
    );
    return [...new Set(found.map(({ folder }) => join(this.path, folder)))];
  }

  /** The files that this account was read from. */
  grounds(): string[] {
    const own = this.found?.files.map(({ path }) => join(this.path, path)) ?? [this.path];
    return [...own, ...this.installed.records];
  }

  #claimed(): Origin | null {
    const { claimed } = this.installed;
    if (!claimed) return null;
    try {
      const { kind, id, location } = parseSource(claimed.source, this.#account.workspace);
      return { kind, id, location, path: claimed.path };
    } catch (error) {
      // An agent may know kinds of source that no ban can spell.
      expected(error);
      return null;
    }
  }
}
