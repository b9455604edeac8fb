import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that components anywhere can follow. */
export class Store<T> {
  #value: T;
  readonly #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  follow(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const { value } = store;
  useLayoutEffect(() => {
    if (store.value !== value) redraw();
    return store.follow(redraw);
  }, [store]);
  return value;
}

/** Browser storage that may be full or forbidden. The page works without it. */
export function remember(area: "local" | "session", key: string, value: string | null): void {
  try {
    const storage = window[`${area}Storage`];
    if (value === null) storage.removeItem(key);
    else storage.setItem(key, value);
  } catch {
    // See above.
  }
}

export function recall(area: "local" | "session", key: string): string | null {
  try {
    return window[`${area}Storage`].getItem(key);
  } catch {
    return null;
  }
}
