// The library as the board last saw it. Requests are answered from here, and `revision` tells the
// page when to ask again.

import { statSync } from "node:fs";
import { join } from "node:path";
import { folderSource, selectFiles } from "@skillberth/bundle";
import type { Sighting } from "@skillberth/discover";
import {
  type Catalogue,
  type Glimpse,
  type Library,
  openLibrary,
  type Skill,
} from "@skillberth/library";
import { expected, messageOf, SkillberthError } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import { scopesOf, type Workspace } from "@skillberth/workspace";
import { problemOf } from "../wording.js";
import { Centrals } from "./centrals.js";
import { Pace, Turns } from "./pace.js";
import { LiveQueue } from "./queue.js";

export interface LiveOptions {
  /** Show everything and change nothing. */
  dryRun?: boolean;
  /** Told what the board did, under the names of the hooks that commands run. */
  onEvents?(events: { name: string; payload: object }[]): unknown;
  onWarning?(message: string): void;
}

export type AgentSighting = Pick<Sighting, "status" | "reason"> & { agent: string };

/** Resting this many times as long as a round took keeps a large library from filling a core. */
const REST_FACTOR = 15;
const MIN_REST_MS = 2000;
const GLIMPSED_ROWS = 25;
/** Fewer skills are read in a moment, index or not. */
const MIN_GLIMPSED_SKILLS = 500;

export class LiveLibrary {
  revision = 0;
  agents: string[] = [];
  /** By entry file. Null until the agents' folders have been judged. */
  sightings: Map<string, AgentSighting[]> | null = null;
  readonly library: Library;
  readonly centrals: Centrals;
  readonly queue: LiveQueue;
  readonly pace = new Pace();
  readonly #writes = new Turns();
  readonly #faults = new Map<string, string[]>();
  readonly #everyCause = new Set<string>();
  readonly #stamps = new Map<string, string>();
  #glimpse: Glimpse | null;
  #watching: Promise<() => void> | undefined;
  #catalogue: Catalogue | null = null;
  /** What `sightings` are of. */
  #seen: Catalogue | null = null;
  #round: Promise<void> | null = null;
  #nextRound = 0;
  #closed = false;

  constructor(
    readonly workspace: Workspace,
    readonly options: LiveOptions,
  ) {
    const { dryRun = false, onWarning } = options;
    const onIndex = (): Promise<void> => this.pace.breathe();
    this.library = openLibrary(workspace, { dryRun, onWarning, onIndex });
    const onChange = (): void => void this.revision++;
    this.centrals = new Centrals(workspace, dryRun, onChange);
    this.queue = new LiveQueue({ workspace, dryRun, pace: this.pace, onChange });
    this.#glimpse = glimpseOf(this.library);
    // Building an index holds the thread for seconds, so it waits until the page has its glimpse.
    if (!this.#glimpse) this.#watching = this.#watch();
  }

  /** Null once there is a catalogue, or will be in a moment. */
  get glimpse(): Glimpse | null {
    return this.#glimpse;
  }

  get warnings(): string[] {
    // The library keeps its warnings for good, so those about a fault would outlast its mending.
    const causes = [...this.#everyCause];
    const others = this.library.warnings.filter(
      (one) => !causes.some((cause) => one.includes(cause)),
    );
    return [...new Set([...others, ...[...this.#faults.values()].flat()])];
  }

  async catalogue(): Promise<Catalogue> {
    this.#watching ??= this.#watch();
    await this.#watching;
    return this.#catalogue ?? this.refresh();
  }

  async refresh(): Promise<Catalogue> {
    return this.#adopt(await this.library.read());
  }

  /** Runs one change at a time, and then looks at the library again. */
  write<T>(change: () => T | Promise<T>): Promise<T> {
    if (this.options.dryRun) throw readOnly();
    return this.#writes.take(() =>
      Promise.resolve()
        .then(change)
        .finally(() => this.refresh()),
    );
  }

  /** An open page calls this every second. With no page open, no source or agent is asked. */
  pulse(open: Skill | null): void {
    if (open) {
      const stamp = this.#stampOf(open);
      if (stamp !== (this.#stamps.get(open.entry) ?? stamp)) this.#changed();
      this.#stamps.set(open.entry, stamp);
    }
    if (this.#round || this.#closed || this.#glimpse || performance.now() < this.#nextRound) return;
    this.#round = this.#goRound().finally(() => {
      this.#round = null;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    const stopWatching = await this.#watching;
    stopWatching?.();
    await Promise.all([this.#writes.take(() => {}), this.#round]);
    await this.queue.close();
    this.library.close();
  }

  /** Requests share the first reading, which is the slow one. If it fails, they meet the fault themselves. */
  async #watch(): Promise<() => void> {
    const since = await this.refresh().catch(() => undefined);
    // The page that has waited for this is about to ask for its rows.
    this.pace.noteRequest();
    const paused = (): boolean => this.pace.isBusy;
    return this.library.watch((catalogue) => this.#adopt(catalogue), { since, paused });
  }

  #adopt(catalogue: Catalogue): Catalogue {
    this.#catalogue = catalogue;
    this.#glimpse = null;
    void this.#attempt("locks", () => this.centrals.readLocks(catalogue));
    this.#changed();
    return catalogue;
  }

  #changed(): void {
    this.revision++;
    this.#nextRound = 0;
  }

  async #goRound(): Promise<void> {
    await this.#watching;
    const started = performance.now();
    this.#nextRound = Number.POSITIVE_INFINITY;
    const steps = {
      views: () => this.#readViews(),
      sources: () => this.centrals.askSources({ offline: true }),
      queue: async () => this.queue.readAgain(await this.catalogue()),
      account: () => this.#accountWarnings(),
    };
    for (const [name, step] of Object.entries(steps)) {
      await this.pace.quiet();
      if (!this.#closed) await this.#attempt(name, step);
    }
    const rest = Math.max(MIN_REST_MS, (performance.now() - started) * REST_FACTOR);
    // Zero if something changed meanwhile.
    this.#nextRound = Math.min(this.#nextRound, performance.now() + rest);
  }

  /** Finds out which agents see which skills, unless that is known of the library as it is. */
  async see(): Promise<void> {
    const catalogue = await this.catalogue();
    if (this.#seen !== catalogue) await this.#readViews();
  }

  async #readViews(): Promise<void> {
    const catalogue = this.#catalogue;
    const views = await this.library.views();
    const sightings = new Map<string, AgentSighting[]>();
    for (const { agent, sightings: seen } of views) {
      for (const { path, status, reason } of seen) {
        sightings.set(path, [...(sightings.get(path) ?? []), { agent, status, reason }]);
      }
    }
    const before = this.sightings && JSON.stringify([...this.sightings]);
    if (before !== JSON.stringify([...sightings])) this.revision++;
    this.sightings = sightings;
    this.#seen = catalogue;
    this.agents = views.map(({ agent }) => agent);
  }

  async #accountWarnings(): Promise<string[]> {
    const account = await openAccount(this.workspace, { offline: true, dryRun: true });
    if (account.policyFault) throw account.policyFault;
    return account.warnings;
  }

  /** What a step throws or warns of is shown on the page for as long as it lasts. */
  async #attempt(name: string, step: () => unknown): Promise<void> {
    let faults: string[];
    try {
      const warnings = await step();
      faults = Array.isArray(warnings) ? warnings : [];
      for (const warning of faults) this.#everyCause.add(warning);
    } catch (error) {
      const hint = error instanceof SkillberthError ? ` ${problemOf(error).hint}` : "";
      this.#everyCause.add(messageOf(error));
      faults = [messageOf(error) + hint];
    }
    if (faults.join() !== (this.#faults.get(name) ?? []).join()) this.revision++;
    this.#faults.set(name, faults);
  }

  /** The watch is slow to go round a large library, and the open skill should not wait for it. */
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

/** A fault is left for the full reading, which reports it. */
function glimpseOf(library: Library): Glimpse | null {
  try {
    const glimpse = library.glimpse(GLIMPSED_ROWS);
    return glimpse && glimpse.total >= MIN_GLIMPSED_SKILLS ? glimpse : null;
  } catch (error) {
    expected(error);
    return null;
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
