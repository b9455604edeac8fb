import { findUpdates } from "@skillberth/install";
import { type Catalogue, pathOf } from "@skillberth/library";
import { openQueue, type Queue, type Unread, type Waiting } from "@skillberth/review";
import type { Workspace } from "@skillberth/workspace";
import type { Pace } from "./pace.js";

export interface QueueView {
  /** Each with the queue that found it, which is the one to decide on it. */
  waiting: Map<Waiting, Queue>;
  unread: Unread[];
  warnings: string[];
  /** Every folder that it looked at. */
  places: Set<string>;
}

interface Surroundings {
  workspace: Workspace;
  dryRun: boolean;
  pace: Pace;
  onChange(): void;
}

/** The review queue as this machine gives it, with what the network added when it was last asked. */
export class LiveQueue {
  view: QueueView | null = null;
  #local: { queue: Queue; catalogue: Catalogue } | null = null;
  #fetched: Queue | null = null;
  #turns: Promise<unknown> = Promise.resolve();

  constructor(private readonly surroundings: Surroundings) {}

  /** Gives `use` a view that is no older than the catalogue, and keeps its queues open meanwhile. */
  with<T>(catalogue: Catalogue, use: (view: QueueView) => T | Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      const view = this.#local?.catalogue === catalogue ? this.view : null;
      return use(view ?? (await this.#read(catalogue)));
    });
  }

  /** Requests, plugins and sources change without the catalogue. */
  async readAgain(catalogue: Catalogue): Promise<void> {
    await this.#inTurn(() => this.#read(catalogue));
  }

  /** Uses the network. A slow source holds nobody else up. */
  async fetch(catalogue: Catalogue): Promise<void> {
    const fetched = await this.#open(catalogue, { offline: false });
    await this.#inTurn(async () => {
      await this.#fetched?.close();
      this.#fetched = fetched;
      await this.#read(catalogue);
    });
  }

  async close(): Promise<void> {
    await this.#inTurn(() => Promise.all([this.#local?.queue.close(), this.#fetched?.close()]));
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turns.then(work);
    this.#turns = done.catch(() => {});
    return done;
  }

  #open({ skills }: Catalogue, { offline }: { offline: boolean }): Promise<Queue> {
    const { workspace, dryRun, pace } = this.surroundings;
    const cleared = new Set(skills.filter(({ trust }) => trust === "gold").map(pathOf));
    const onProgress = (): Promise<void> => pace.breathe();
    return openQueue(workspace, { offline, dryRun, cleared, onProgress, updates: findUpdates });
  }

  async #read(catalogue: Catalogue): Promise<QueueView> {
    const queue = await this.#open(catalogue, { offline: true });
    await this.#local?.queue.close();
    this.#local = { queue, catalogue };
    const [before, view] = [this.view, await viewOf(queue, this.#fetched)];
    this.view = view;
    if (!before || gistOf(before) !== gistOf(view)) this.surroundings.onChange();
    return view;
  }
}

async function viewOf(local: Queue, fetched: Queue | null): Promise<QueueView> {
  const read = [...local.waiting, ...local.decided];
  const known = new Set(read.map(({ digest }) => digest));
  const waiting = new Map(local.waiting.map((item) => [item, local]));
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
  return { waiting, unread, warnings: [...local.warnings], places };
}

function gistOf({ waiting, unread, warnings }: QueueView): string {
  return JSON.stringify([
    [...waiting.keys()].map(({ digest, why, approvals }) => [digest, why, approvals.needed]),
    unread.map(({ error }) => error.message),
    warnings,
  ]);
}
