import type { SkillTree } from "@skillberth/bundle";
import { expected } from "@skillberth/schema";
import { type Lock, readLock } from "@skillberth/standing";
import { loadPolicy, type Policy } from "@skillberth/trust";
import type { Scope, Workspace } from "@skillberth/workspace";
import { type Comparer, createComparer } from "../compare.js";
import { openPipeline, type Pipeline } from "../pipeline/assess.js";
import { withFetch } from "../pipeline/policy-fetch.js";
import type { Options } from "../pipeline/sources.js";

/** A scope: its policy judges some bytes, and it keeps the decision on them. */
export class Site {
  #policy: Promise<Policy> | undefined;
  #comparer: Promise<Comparer> | undefined;
  #pipeline: Promise<Pipeline> | undefined;
  #lock: Lock | undefined;

  constructor(readonly options: Options) {}

  get lock(): Lock {
    this.#lock ??= readLock(this.options.scope);
    return this.#lock;
  }

  policy(): Promise<Policy> {
    const { workspace, scope } = this.options;
    this.#policy ??= loadPolicy(workspace, scope, withFetch(this.options));
    return this.#policy;
  }

  /** It stays open, so that a source is fetched once. Its own policy is that of its first use. */
  pipeline(): Promise<Pipeline> {
    this.#pipeline ??= openPipeline(this.options);
    return this.#pipeline;
  }

  comparer(): Promise<Comparer> {
    const fetch = (_: string, digest: string): Promise<SkillTree | null> => this.#locked(digest);
    this.#comparer ??= this.policy().then((policy) =>
      createComparer({ ...this.options, policy, against: "approved", fetch }),
    );
    return this.#comparer;
  }

  /** The policy is read afresh when it is next needed. */
  forget(): void {
    this.#policy = undefined;
    this.#comparer = undefined;
  }

  async close(): Promise<void> {
    await (await this.#pipeline?.catch(() => null))?.close();
  }

  /** A reviewer's machine may never have held the approved version, but the lock knows its commit. */
  async #locked(digest: string): Promise<SkillTree | null> {
    const item = [...this.lock].find(([, entry]) => entry.digest === digest);
    if (!item) return null;
    try {
      const { sources } = await this.pipeline();
      const { tree } = await (await sources.reopen(...item, "pinned")).load();
      return tree.digest === digest ? tree : null;
    } catch (error) {
      expected(error);
      return null;
    }
  }
}

/** One site for each scope, those of other projects that agents read from included. */
export class Sites {
  readonly #known = new Map<string, Site>();

  constructor(private readonly options: Omit<Options, "workspace" | "scope">) {}

  of(workspace: Workspace, scope: Scope): Site {
    const site = this.#known.get(scope.stateDir) ?? new Site({ ...this.options, workspace, scope });
    this.#known.set(scope.stateDir, site);
    return site;
  }

  forget(): void {
    for (const site of this.#known.values()) site.forget();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#known.values()].map((site) => site.close()));
  }
}
