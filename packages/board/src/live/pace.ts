import { setImmediate, setTimeout } from "node:timers/promises";

const QUIET_MS = 750;
const SLICE_MS = 5;

/** Keeps background work, which shares the one thread, out of the way of a person who is typing. */
export class Pace {
  #lastRequest = Number.NEGATIVE_INFINITY;
  #lastYield = 0;

  noteRequest(): void {
    this.#lastRequest = performance.now();
  }

  get isBusy(): boolean {
    return performance.now() - this.#lastRequest < QUIET_MS;
  }

  /** Before a step that cannot be interrupted. */
  async quiet(): Promise<void> {
    while (this.isBusy) await setTimeout(QUIET_MS / 5);
  }

  /** Between small steps. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#lastYield < SLICE_MS) return;
    await setImmediate();
    this.#lastYield = performance.now();
  }
}
