// A queue of events in one JSON file, for one process at a time.
// @version 1.0.0
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * An event stays until it is acknowledged. The service's cursor is saved in the same write as the
 * events that it covers, so a crash neither loses one nor fetches it twice.
 */
export class EventQueue {
  #file;
  #state;

  constructor(file) {
    this.#file = file;
    this.#state = existsSync(file)
      ? JSON.parse(readFileSync(file, "utf8"))
      : { cursor: null, events: [] };
  }

  get cursor() {
    return this.#state.cursor;
  }

  /** Oldest first. */
  get pending() {
    return this.#state.events;
  }

  add(events, cursor) {
    const known = new Set(this.pending.map(({ id }) => id));
    this.#save({ cursor, events: [...this.pending, ...events.filter(({ id }) => !known.has(id))] });
  }

  acknowledge(ids) {
    const unknown = ids.find((id) => !this.pending.some((event) => event.id === id));
    if (unknown !== undefined) throw new Error(`No pending event has the id ${unknown}.`);
    this.#save({ cursor: this.cursor, events: this.pending.filter(({ id }) => !ids.includes(id)) });
  }

  #save(state) {
    const staged = `${this.#file}.${process.pid}.tmp`;
    mkdirSync(dirname(this.#file), { recursive: true });
    writeFileSync(staged, JSON.stringify(state), { mode: 0o600 });
    renameSync(staged, this.#file);
    this.#state = state;
  }
}
