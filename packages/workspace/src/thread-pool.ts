import { availableParallelism } from "node:os";
import { SecondThread } from "./second-thread.js";

/** Each takes about 80 MB, and past this many the main thread cannot keep them fed. */
const MOST_THREADS = 6;
/** A thread is slow until it has warmed up, so another starts only after so many jobs for each. */
const JOBS_PER_THREAD = 32;
/** With this many jobs waiting for every thread, there is work for one more. */
const QUEUED = 3;

/**
 * A thread for each core beyond the caller's, started as the work asks for them. The caller does
 * the jobs that find no room. `script` has to call `answerJobs`.
 *
 * @internal
 */
export class ThreadPool<Job, Answer> {
  readonly #threads: SecondThread<Job, Answer>[] = [];
  readonly #most = Math.min(availableParallelism() - 1, MOST_THREADS);
  #jobs = 0;

  constructor(
    private readonly script: URL,
    private readonly setup: unknown = null,
  ) {}

  /** The thread that should take the next job, or null to leave it to the caller. */
  pick(): SecondThread<Job, Answer> | null {
    const [idlest = null] = this.#threads
      .filter(({ hasRoom }) => hasRoom)
      .sort((left, right) => left.backlog - right.backlog);
    const count = this.#threads.length;
    const isDue = this.#jobs++ >= count * JOBS_PER_THREAD && count < this.#most;
    const isBusy = this.#threads.every(({ backlog }) => backlog >= QUEUED);
    if (!isDue || !isBusy) return idlest;

    const thread = new SecondThread<Job, Answer>(this.script, this.setup);
    this.#threads.push(thread);
    return thread;
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }
}
