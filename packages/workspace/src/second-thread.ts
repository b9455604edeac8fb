import { channel } from "node:diagnostics_channel";
import { isNativeError } from "node:util/types";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { type Failure, messageOf, SkillberthError } from "@skillberth/schema";

interface ThreadData<Setup> {
  setup: Setup;
  /** Jobs not yet done. Shared, because a busy main thread reads no messages. */
  backlog: Int32Array;
}

interface Order<Job> {
  id: number;
  job: Job;
}

type Reply<Answer> = { id: number; answer: Answer | null } | { id: number; thrown: Thrown };

/** An error taken apart, since one that is cloned loses its own fields and any class of ours. */
interface Thrown {
  error: Error;
  fields: object;
  isExpected: boolean;
}

/** What the diagnostics channel `skillberth:thread:closed` is told of each thread. */
export interface ThreadReport {
  script: URL;
  /** How many jobs it did. */
  answered: number;
  /** Why it did not start, or stopped early. The main thread did the rest of the work. */
  fault: Error | null;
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
  readonly #report: ThreadReport;
  readonly #backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #waiting = new Map<number, (reply: Reply<Answer>) => void>();
  #worker: Worker | null = null;
  #nextId = 0;
  #closed = false;

  constructor(script: URL, setup: unknown) {
    this.#report = { script, answered: 0, fault: null };
    const data: ThreadData<unknown> = { setup, backlog: this.#backlog };
    // Room for one script's syntax tree to die young. Newer versions of V8 would take 200 MB.
    const resourceLimits = { maxYoungGenerationSizeMb: 24 };
    try {
      this.#worker = new Worker(script, { workerData: data, resourceLimits })
        .on("message", (reply: Reply<Answer>) => this.#settle(reply))
        .on("error", (error) => this.#noteFault(error))
        .on("exit", (status) => this.#stopped(status));
      this.#worker.unref();
    } catch (error) {
      this.#noteFault(error);
    }
  }

  /** The jobs that it has yet to do. One that has stopped has none. */
  get backlog(): number {
    return this.#worker ? Atomics.load(this.#backlog, 0) : 0;
  }

  get hasRoom(): boolean {
    return this.#worker !== null && this.backlog < MAX_BACKLOG;
  }

  /** Rejects with what the job threw. Null if the thread stops first, or leaves the job undone. */
  async run(job: Job, transfer: ArrayBuffer[] = []): Promise<Answer | null> {
    if (!this.#worker) return null;
    const id = this.#nextId++;
    this.#worker.postMessage({ id, job } satisfies Order<Job>, transfer);
    Atomics.add(this.#backlog, 0, 1);
    this.#worker.ref();

    const reply = await new Promise<Reply<Answer>>((resolve) => this.#waiting.set(id, resolve));
    if ("thrown" in reply) throw putTogether(reply.thrown);
    if (reply.answer !== null) this.#report.answered++;
    return reply.answer;
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    await this.#worker?.terminate();
    channel("skillberth:thread:closed").publish(this.#report);
  }

  #settle(reply: Reply<Answer>): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
    if (this.#waiting.size === 0 && !this.#closed) this.#worker?.unref();
  }

  #stopped(status: number): void {
    this.#worker = null;
    if (!this.#closed) this.#noteFault(`It ended with status ${status}.`);
    for (const id of [...this.#waiting.keys()]) this.#settle({ id, answer: null });
  }

  #noteFault(cause: unknown): void {
    this.#report.fault ??= cause instanceof Error ? cause : new Error(messageOf(cause));
  }
}

/**
 * The other end of a `SecondThread`. A job that gives null is left to the main thread.
 *
 * @internal
 */
export function answerJobs<Setup, Job>(
  start: (setup: Setup) => (job: Job) => Promise<unknown>,
): void {
  const { setup, backlog } = workerData as ThreadData<Setup>;
  const work = start(setup);
  const send = (reply: Reply<unknown>): void => parentPort?.postMessage(reply);
  parentPort?.on("message", async ({ id, job }: Order<Job>) => {
    try {
      send({ id, answer: await work(job) });
    } catch (error) {
      send({ id, thrown: takeApart(error) });
    } finally {
      Atomics.sub(backlog, 0, 1);
    }
  });
}

function takeApart(thrown: unknown): Thrown {
  const error = isNativeError(thrown) ? thrown : new Error(messageOf(thrown));
  return { error, fields: { ...error }, isExpected: thrown instanceof SkillberthError };
}

function putTogether({ error, fields, isExpected }: Thrown): Error {
  const { message, stack } = error;
  const whole = isExpected ? new SkillberthError({ ...(fields as Failure), message }) : error;
  return Object.assign(whole, fields, { stack });
}

/**
 * A Buffer arrives on another thread as a plain Uint8Array.
 *
 * @internal
 */
export function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
