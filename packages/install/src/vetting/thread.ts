import { Worker } from "node:worker_threads";
import type { SkillTree } from "@skillberth/bundle";
import type { VetOptions, VetReport } from "@skillberth/vet";

export interface ThreadData {
  options: VetOptions;
  /** Jobs not yet done. Shared, because a busy main thread reads no messages. */
  backlog: Int32Array;
}

export interface Job {
  id: number;
  tree: SkillTree;
}

export interface Answer {
  id: number;
  report: VetReport;
}

/** Enough to keep the thread busy while the caller vets a skill itself. */
const MAX_BACKLOG = 12;

/** A second thread that takes skills while it keeps up. If it fails, the caller does its work. */
export class VettingThread {
  readonly #worker: Worker;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #waiting = new Map<number, (report: VetReport | null) => void>();
  #nextId = 0;
  #alive = true;

  constructor(options: VetOptions) {
    const workerData: ThreadData = { options, backlog: this.#backlog };
    // Newer versions of V8 would let the nursery grow by a hundred megabytes, and gain nothing.
    const resourceLimits = { maxYoungGenerationSizeMb: 12 };
    this.#worker = new Worker(new URL("./vet-worker.js", import.meta.url), {
      workerData,
      resourceLimits,
    })
      .on("message", ({ id, report }: Answer) => this.#settle(id, report))
      .on("error", () => {})
      .on("exit", () => {
        this.#alive = false;
        for (const id of [...this.#waiting.keys()]) this.#settle(id, null);
      });
    this.#worker.unref();
  }

  /** Null when the thread is too busy, or has stopped. */
  async vet(tree: SkillTree): Promise<VetReport | null> {
    if (!this.#alive || Atomics.load(this.#backlog, 0) >= MAX_BACKLOG) return null;
    Atomics.add(this.#backlog, 0, 1);
    // A Buffer may be a view of a whole archive, all of which would be cloned with it.
    const files = tree.files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
    const id = this.#nextId++;
    this.#worker.ref();
    this.#worker.postMessage(
      { id, tree: { ...tree, files } },
      files.map(({ bytes }) => bytes.buffer),
    );
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #settle(id: number, report: VetReport | null): void {
    this.#waiting.get(id)?.(report);
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) this.#worker.unref();
  }
}
