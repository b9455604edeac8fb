// The library as the board last saw it. Requests are answered from here, and `revision` tells the
// page when to ask again.

import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { folderSource, selectFiles } from "@skillberth/bundle";
import type { Sighting } from "@skillberth/discover";
import {
  type Catalogue,
  type Glimpse,
  type Library,
  openLibrary,
  type Skill,
} from "@skillberth/library";
import { expected, messageOf, refused, type SkillberthError } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import { scopesOf, type Workspace } from "@skillberth/workspace";
import { listenForSteps } from "../steps/wording.js";
import { Centrals } from "./centrals.js";
import { Faults } from "./faults.js";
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
const PATIENCE_MS = 1000;
const GLIMPSED_ROWS = 25;
/** Fewer skills are read in a moment, index or not. */
const MIN_GLIMPSED_SKILLS = 500;

export class LiveLibrary {
  revision = 0;
  /** A change was made, and the catalogue has yet to follow it. */
  isBehind = false;
  agents: string[] = [];
  /** By entry file. Null until the agents' folders have been judged. */
  sightings: Map<string, AgentSighting[]> | null = null;
  readonly library: Library;
  readonly centrals: Centrals;
  readonly queue: LiveQueue;
  readonly faults: Faults;
  readonly pace = new Pace();
  readonly #writes = new Turns();
  readonly #refreshes = new Turns();
  #refreshesOwed = 0;
  readonly #stopListening = listenForSteps();
  readonly #stop = new AbortController();
  readonly #stamps = new Map<string, string>();
  #glimpse: Glimpse | null;
  #watching: Promise<() => void> | undefined;
  #catalogue: Catalogue | null = null;
  /** What `sightings` are of. */
  #seen: Catalogue | null = null;
  #round: Promise<void> | null = null;
  #nextRound = 0;

  constructor(
    readonly workspace: Workspace,
    readonly options: LiveOptions,
  ) {
    const { dryRun = false, onWarning } = options;
    const onIndex = (): Promise<void> => this.pace.breathe();
    this.library = openLibrary(workspace, { dryRun, onWarning, onIndex });
    const onChange = (): void => void this.revision++;
    this.faults = new Faults(this.library, onChange);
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

  get stopping(): AbortSignal {
    return this.#stop.signal;
  }

  async catalogue(): Promise<Catalogue> {
    this.#watching ??= this.#watch();
    await this.#watching;
    return this.#catalogue ?? this.refresh();
  }

  /** One at a time, or each would do the work that the first is about to keep. */
  refresh(): Promise<Catalogue> {
    this.#refreshesOwed++;
    return this.#refreshes.take(async () => {
      const catalogue = await this.library.read().finally(() => this.#refreshesOwed--);
      if (this.#refreshesOwed === 0) this.isBehind = false;
      return this.#adopt(catalogue);
    });
  }

  /** For what must not rest on a catalogue that is behind. */
  async current(): Promise<Catalogue> {
    await this.#refreshes.take(() => {});
    return this.catalogue();
  }

  assertWritable(): void {
    if (this.options.dryRun) throw readOnly();
  }

  /**
   * Runs one change at a time, and then looks at the library again. That can take long, as a ban's
   * look-alikes are sought in the text of every skill, and the answer does not wait for it then.
   */
  write<T>(change: () => T | Promise<T>): Promise<T> {
    this.assertWritable();
    return this.#writes.take(() =>
      Promise.resolve()
        .then(change)
        .finally(async () => {
          await this.queue.noteDecision();
          const read = this.faults.attempt("library", () => this.refresh());
          await Promise.race([read, setTimeout(PATIENCE_MS, null, { ref: false })]);
          this.isBehind = this.#refreshesOwed > 0;
        }),
    );
  }

  /** An open page calls this every second. With no page open, no source or agent is asked. */
  pulse(open: Skill | null): void {
    if (open) {
      const stamp = this.#stampOf(open);
      if (stamp !== (this.#stamps.get(open.entry) ?? stamp)) this.#changed();
      this.#stamps.set(open.entry, stamp);
    }
    const isResting = performance.now() < this.#nextRound;
    if (isResting || this.#round || this.#glimpse || this.stopping.aborted) return;
    this.#round = this.#goRound().finally(() => {
      this.#round = null;
    });
  }

  async close(): Promise<void> {
    this.#stop.abort();
    this.#stopListening();
    const stopWatching = await this.#watching;
    stopWatching?.();
    await Promise.all([this.#writes.take(() => {}), this.#round]);
    await this.#refreshes.take(() => {});
    await this.queue.close();
    this.library.close();
  }

  /** Requests share the first reading, which is the slow one. If it fails, they meet the fault themselves. */
  async #watch(): Promise<() => void> {
    const since = await this.refresh().catch(() => undefined);
    // The page that has waited for this is about to ask for its rows.
    this.pace.noteRequest();
    const paused = (): boolean => this.pace.isBusy || this.#refreshesOwed > 0;
    return this.library.watch((catalogue) => this.#adopt(catalogue), { since, paused });
  }

  #adopt(catalogue: Catalogue): Catalogue {
    this.#catalogue = catalogue;
    this.#glimpse = null;
    this.faults.noteReading(catalogue);
    void this.faults.attempt("locks", () => this.centrals.readLocks(catalogue));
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
      await this.#refreshes.take(() => {});
      if (!this.stopping.aborted) await this.faults.attempt(name, step);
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
  return refused(
    "read-only",
    "This board was started as a dry run, so it changes nothing.",
    "Start it again without that.",
  );
}
