import { useState } from "preact/hooks";
import type { IndexedFile } from "../../../src/wire.js";
import { recall, remember } from "../../core/store.js";

export interface Viewed {
  has(file: IndexedFile): boolean;
  set(file: IndexedFile, isViewed: boolean): void;
}

/** Kept in this browser by the skill's name. A mark falls when its file changes, and not before. */
export function useViewed(name: string): Viewed {
  const key = `viewed ${name}`;
  const [hashes, setHashes] = useState(
    () => new Map<string, string>(JSON.parse(recall("local", key) ?? "[]")),
  );
  return {
    has: ({ path, hash }) => hashes.get(path) === hash,
    set({ path, hash }, isViewed) {
      const next = new Map(hashes);
      if (isViewed) next.set(path, hash);
      else next.delete(path);
      remember("local", key, next.size > 0 ? JSON.stringify([...next]) : null);
      setHashes(next);
    },
  };
}
