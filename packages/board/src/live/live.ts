// The library as the board last saw it. Requests are answered from here, and `revision` tells the
// page when to ask again.

import { statSync } from "node:fs";
import { join } from "node:path";
import { folderSource, selectFiles } from "@skillberth/bundle";
import { type Catalogue, type Library, openLibrary, type Skill } from "@skillberth/library";
import { messageOf, SkillberthError } from "@skillberth/schema";
import { scopesOf, type Workspace } from "@skillberth/workspace";
import type { Detail } from "../wire.js";
import { problemOf } from "../wording.js";
import { Centrals } from "./centrals.js";
import { Pace } from "./pace.js";
import { Survey } from "./survey.js";

export interface LiveOptions {
  /** Show everything and change nothing. */
  dryRun?: boolean;
  /** Told what the board did, under the names of the hooks that commands run. */
  onEvents?(events: { name: string; payload: object }[]): unknown;
  onWarning?(message: string): void;
}

/** Resting this many times as long as a round took keeps a large library from filling a core. */
const REST_FACTOR = 15;
const MIN_REST_MS = 2000;

export class LiveLibrary {
  revision = 0;
  agents: string[] = [];
  /** By entry file. Null until the agents' folders have been judged. */
  sightings: Map<string, Detail["sightings"]> | null = null;
  readonly library: Library;
  readonly survey: Survey;
  readonly centrals: Centrals;
  readonly pace = new Pace();
  readonly #faults = new Map<string, string>();
  readonly #everyCause = new Set<string>();
  readonly #stamps = new Map<string, string>();
  readonly #stopWatching: () => void;
  #catalogue: Catalogue | null = null;
  #round: Promise<void> | null = null;
  #nextRound = 0;
  #writes: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(
    readonly workspace: Workspace,
    readonly options: LiveOptions,
  ) {
    const { dryRun = false, onWarning } = options;
    this.library = openLibrary(workspace, { dryRun, onWarning });
    this.survey = new Survey(this.library, () => this.revision++);
    this.centrals = new Centrals(workspace, dryRun, () => this.revision++);
    this.#stopWatching = this.library.watch((catalogue) => this.#adopt(catalogue), {
      paused: () => this.pace.isBusy,
    });
  }

  get warnings(): string[] {
    // The library keeps its warnings for good, so those about a fault would outlast its mending.
    const causes = [...this.#everyCause];
    const others = this.library.warnings.filter(
      (one) => !causes.some((cause) => one.includes(cause)),
    );
    return [...new Set([...others, ...this.#faults.values()])];
  }

  async catalogue(): Promise<Catalogue> {
    return this.#catalogue ?? this.refresh();
  }

  async refresh(): Promise<Catalogue> {
    return this.#adopt(await this.library.read());
  }

  /** Runs one change at a time, and then looks at the library again. */
  write<T>(change: () => T | Promise<T>): Promise<T> {
    if (this.options.dryRun) throw readOnly();
    const done = this.#writes.then(change).finally(() => this.refresh());
    this.#writes = done.catch(() => {});
    return done;
  }

  /** An open page calls this every second. With no page open, no skill's files are read. */
  pulse(open: Skill | null): void {
    if (open) {
      const stamp = this.#stampOf(open);
      if (stamp !== (this.#stamps.get(open.entry) ?? stamp)) this.#changed();
      this.#stamps.set(open.entry, stamp);
    }
    if (this.#round || this.#closed || performance.now() < this.#nextRound) return;
    this.#round = this.#goRound().finally(() => {
      this.#round = null;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#stopWatching();
    await Promise.all([this.#writes, this.#round]);
    this.library.close();
  }

  #adopt(catalogue: Catalogue): Catalogue {
    this.#catalogue = catalogue;
    void this.#attempt("locks", () => this.centrals.readLocks());
    this.#changed();
    return catalogue;
  }

  #changed(): void {
    this.revision++;
    this.#nextRound = 0;
  }

  async #goRound(): Promise<void> {
    const started = performance.now();
    this.#nextRound = Number.POSITIVE_INFINITY;
    const mayGoOn = async (): Promise<boolean> => {
      await this.pace.breathe();
      return !this.#closed;
    };
    const steps = {
      views: () => this.#readViews(),
      sources: () => this.centrals.askSources({ offline: true }),
      policy: () => this.library.inspector(),
      survey: async () => this.survey.read((await this.catalogue()).skills, mayGoOn),
    };
    for (const [name, step] of Object.entries(steps)) {
      await this.pace.quiet();
      if (!this.#closed) await this.#attempt(name, step);
    }
    const rest = Math.max(MIN_REST_MS, (performance.now() - started) * REST_FACTOR);
    // Zero if something changed meanwhile.
    this.#nextRound = Math.min(this.#nextRound, performance.now() + rest);
  }

  async #readViews(): Promise<void> {
    const views = await this.library.views();
    const sightings = new Map<string, Detail["sightings"]>();
    for (const { agent, sightings: seen } of views) {
      for (const { path, status, reason } of seen) {
        sightings.set(path, [...(sightings.get(path) ?? []), { agent, status, reason }]);
      }
    }
    const before = this.sightings && JSON.stringify([...this.sightings]);
    if (before !== JSON.stringify([...sightings])) this.revision++;
    this.sightings = sightings;
    this.agents = views.map(({ agent }) => agent);
  }

  /** A fault is shown on the page for as long as it lasts. */
  async #attempt(name: string, step: () => unknown): Promise<void> {
    try {
      await step();
      if (this.#faults.delete(name)) this.revision++;
    } catch (error) {
      const hint = error instanceof SkillberthError ? ` ${problemOf(error).hint}` : "";
      if (!this.#faults.has(name)) this.revision++;
      this.#everyCause.add(messageOf(error));
      this.#faults.set(name, messageOf(error) + hint);
    }
  }

  /** The library's own watch sees entry files only; for the open skill, every file counts. */
  #stampOf({ dir, entry, flat }: Skill): string {
    try {
      const source = folderSource(dir);
      const { files } = flat ? { files: [] } : selectFiles(source, "", { outsideLinks: "omit" });
      const ledgers = scopesOf(this.workspace).map(({ stateDir }) =>
        join(stateDir, "ledger.jsonl"),
      );
      return [entry, ...ledgers, ...files.map(({ path }) => join(dir, path))]
        .map((path) => `${path} ${statSync(path, { throwIfNoEntry: false })?.ctimeMs}`)
        .join("\n");
    } catch (error) {
      return messageOf(error);
    }
  }
}

function readOnly(): SkillberthError {
  return new SkillberthError({
    kind: "refused",
    code: "read-only",
    message: "This board was started with --dry-run, so it changes nothing.",
    hint: "Start it again without that flag.",
  });
}
