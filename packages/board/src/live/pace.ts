import { setImmediate, setTimeout } from "node:timers/promises";

const QUIET_MS = 750;
/** Requests that never let up must not keep the board from seeing the disk. */
const MAX_BUSY_MS = 15_000;
const SLICE_MS = 5;

/** Keeps background work, which shares the one thread, out of the way of a person who is typing. */
export class Pace {
  #lastRequest = Number.NEGATIVE_INFINITY;
  #busySince = 0;
  #lastYield = 0;

  noteRequest(): void {
    const now = performance.now();
    if (now - this.#lastRequest >= QUIET_MS) this.#busySince = now;
    this.#lastRequest = now;
  }

  get isBusy(): boolean {
    const now = performance.now();
    return now - this.#lastRequest < QUIET_MS && now - this.#busySince < MAX_BUSY_MS;
  }

  /** Before a step that cannot be interrupted. */
  async quiet(): Promise<void> {
    while (this.isBusy) await setTimeout(QUIET_MS / 5);
  }

  /** Between small steps, to let requests in. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#lastYield < SLICE_MS) return;
    this.#lastYield = performance.now();
    await setImmediate();
  }
}

/** Runs work one piece at a time, whether or not the last one failed. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }
}
