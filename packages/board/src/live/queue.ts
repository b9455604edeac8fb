import { findUpdates } from "@skillberth/install";
import { type Catalogue, pathOf } from "@skillberth/library";
import { openQueue, type Queue, type Unread, type Waiting } from "@skillberth/review";
import { expected } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { type Pace, Turns } from "./pace.js";

export interface QueueView {
  /** Each with the queue that found it, which is the one to decide on it. */
  waiting: Map<Waiting, Queue>;
  unread: Unread[];
  warnings: string[];
  /** Every folder that it looked at. */
  places: Set<string>;
  /** It has lost what was decided, and has yet to be read again. */
  isBehind: boolean;
}

interface Surroundings {
  workspace: Workspace;
  dryRun: boolean;
  pace: Pace;
  onChange(): void;
}

/** A queue that takes longer than this to read is not waited for a second time. */
const PATIENCE_MS = 1500;

/** The review queue as this machine gives it, with what the network added when it was last asked. */
export class LiveQueue {
  view: QueueView | null = null;
  #local: { queue: Queue; catalogue: Catalogue; decisions: number; took: number } | null = null;
  #decisions = 0;
  #fetched: Queue | null = null;
  /** No queue is closed in another's turn. Readings take their own turns, so as not to hold those up. */
  readonly #uses = new Turns();
  readonly #readings = new Turns();

  constructor(private readonly surroundings: Surroundings) {}

  /**
   * Gives `use` a view that follows every decision, and keeps its queues open meanwhile. A long
   * queue only loses what was decided, and gets the rest from `readAgain`.
   */
  async with<T>(catalogue: Catalogue, use: (view: QueueView) => T | Promise<T>): Promise<T> {
    const isBehind = (): boolean =>
      this.#local?.catalogue !== catalogue || this.#local.decisions !== this.#decisions;
    if (isBehind() && (this.#local?.took ?? 0) < PATIENCE_MS) {
      await this.#readings.take(async () => isBehind() && this.#read(catalogue));
    }
    return this.#uses.take(async () => use(await this.#show(isBehind())));
  }

  /** A long queue loses what was decided now, so that its count is right on every page. */
  async noteDecision(): Promise<void> {
    this.#decisions++;
    if ((this.#local?.took ?? 0) < PATIENCE_MS) return;
    // A policy that cannot be read is reported by the next reading.
    await this.#uses.take(() => this.#show(true)).catch(expected);
  }

  /** Requests, plugins and sources change without the catalogue. */
  readAgain(catalogue: Catalogue): Promise<void> {
    return this.#readings.take(() => this.#read(catalogue));
  }

  /** Uses the network. A slow source holds nobody else up. */
  async fetch(catalogue: Catalogue): Promise<void> {
    const fetched = await this.#open(catalogue, { offline: false });
    await this.#uses.take(async () => {
      await this.#fetched?.close();
      this.#fetched = fetched;
    });
    await this.readAgain(catalogue);
  }

  async close(): Promise<void> {
    const closeAll = (): Promise<unknown> =>
      Promise.all([this.#local?.queue.close(), this.#fetched?.close()]);
    await this.#readings.take(() => this.#uses.take(closeAll));
  }

  #open({ skills }: Catalogue, { offline }: { offline: boolean }): Promise<Queue> {
    const { workspace, dryRun, pace } = this.surroundings;
    const cleared = new Set(skills.filter(({ trust }) => trust === "gold").map(pathOf));
    const onProgress = (): Promise<void> => pace.breathe();
    return openQueue(workspace, { offline, dryRun, cleared, onProgress, updates: findUpdates });
  }

  async #read(catalogue: Catalogue): Promise<void> {
    const [started, decisions] = [performance.now(), this.#decisions];
    const queue = await this.#open(catalogue, { offline: true });
    const took = performance.now() - started;
    await this.#uses.take(async () => {
      await this.#local?.queue.close();
      this.#local = { queue, catalogue, decisions, took };
      await this.#show(decisions !== this.#decisions);
    });
  }

  async #show(isBehind: boolean): Promise<QueueView> {
    const before = this.view;
    const view = await viewOf(this.#local?.queue as Queue, this.#fetched, isBehind);
    this.view = view;
    if (!before || gistOf(before) !== gistOf(view)) this.surroundings.onChange();
    return view;
  }
}

async function viewOf(local: Queue, fetched: Queue | null, isBehind: boolean): Promise<QueueView> {
  const read = [...local.waiting, ...local.decided];
  const known = new Set(read.map(({ digest }) => digest));
  const open = isBehind ? await local.unanswered() : local.waiting;
  const waiting = new Map(open.map((item) => [item, local]));
  for (const item of (await fetched?.unanswered()) ?? []) {
    const isRemote = item.places.length === 0 && !known.has(item.digest);
    if (isRemote) waiting.set(item, fetched as Queue);
  }

  const reached = new Set(
    [...(fetched?.waiting ?? []), ...(fetched?.decided ?? [])].map(({ digest }) => digest),
  );
  const unread = local.unread.flatMap((one) => {
    if (one.error.code !== "offline") return one;
    const failure = fetched?.unread.find(
      ({ name, digest }) => name === one.name && digest === one.digest,
    );
    // That a source was not asked for updates is said once, for all of them.
    return failure ?? (one.digest === null || reached.has(one.digest) ? [] : one);
  });
  const places = new Set(read.flatMap((one) => one.places));
  return { waiting, unread, warnings: [...local.warnings], places, isBehind };
}

function gistOf({ waiting, unread, warnings, isBehind }: QueueView): string {
  return JSON.stringify([
    [...waiting.keys()].map(({ digest, why, approvals }) => [digest, why, approvals.needed]),
    unread.map(({ error }) => error.message),
    warnings,
    isBehind,
  ]);
}
