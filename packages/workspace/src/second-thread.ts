import { parentPort, Worker, workerData } from "node:worker_threads";

interface ThreadData<Setup> {
  setup: Setup;
  /** Jobs not yet done. Shared, because a busy main thread reads no messages. */
  backlog: Int32Array;
}

interface Message<Value> {
  id: number;
  value: Value;
}

/** Enough to keep the thread busy while the caller does a job itself. */
const MAX_BACKLOG = 12;

/**
 * Takes jobs for as long as it keeps up. The caller does the others, and those of a thread that
 * fails, so a result never depends on it. `script` has to call `answerJobs`.
 *
 * @internal
 */
export class SecondThread<Job, Answer> {
  readonly #worker: Worker;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #waiting = new Map<number, (answer: Answer | null) => void>();
  #nextId = 0;
  #alive = true;

  constructor(script: URL, setup: unknown) {
    const data: ThreadData<unknown> = { setup, backlog: this.#backlog };
    // Newer versions of V8 would let the nursery grow by a hundred megabytes, and gain nothing.
    const resourceLimits = { maxYoungGenerationSizeMb: 12 };
    this.#worker = new Worker(script, { workerData: data, resourceLimits })
      .on("message", ({ id, value }: Message<Answer>) => this.#settle(id, value))
      .on("error", () => {})
      .on("exit", () => {
        this.#alive = false;
        for (const id of [...this.#waiting.keys()]) this.#settle(id, null);
      });
    this.#worker.unref();
  }

  get hasRoom(): boolean {
    return this.#alive && Atomics.load(this.#backlog, 0) < MAX_BACKLOG;
  }

  /** Only when it `hasRoom`. Null if the thread stops first. */
  run(job: Job, transfer: ArrayBuffer[] = []): Promise<Answer | null> {
    Atomics.add(this.#backlog, 0, 1);
    const id = this.#nextId++;
    this.#worker.ref();
    this.#worker.postMessage({ id, value: job } satisfies Message<Job>, transfer);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #settle(id: number, answer: Answer | null): void {
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
    if (this.#waiting.size === 0) this.#worker.unref();
  }
}

/**
 * The other end of a `SecondThread`.
 *
 * @internal
 */
export function answerJobs<Setup, Job>(
  start: (setup: Setup) => (job: Job) => Promise<unknown>,
): void {
  const { setup, backlog } = workerData as ThreadData<Setup>;
  const answer = start(setup);
  parentPort?.on("message", async ({ id, value }: Message<Job>) => {
    const message: Message<unknown> = { id, value: await answer(value) };
    Atomics.sub(backlog, 0, 1);
    parentPort?.postMessage(message);
  });
}

/**
 * A Buffer arrives on another thread as a plain Uint8Array.
 *
 * @internal
 */
export function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
