// Edits that are not saved. They outlive a visit to another page, a reload, and their file.
import { remember, Store, useStore } from "../core/store.js";

/** An edit, with the file that it started from. */
export interface Draft {
  text: string;
  base: string;
  /** The hash of `base`; null for a file that does not exist yet. */
  seen: string | null;
}

/** `place` is the skill's, and `path` the file's within that. */
export interface KeptDraft extends Draft {
  place: string;
  path: string;
}

const PREFIX = "draft ";

export const drafts = new Store<ReadonlyMap<string, KeptDraft>>(stored());

addEventListener("beforeunload", (event) => {
  if (drafts.value.size > 0) event.preventDefault();
});

function stored(): Map<string, KeptDraft> {
  try {
    const entries = Object.entries(sessionStorage).filter(([key]) => key.startsWith(PREFIX));
    // The first release kept place and path only in the key.
    const read = (key: string, json: string): KeptDraft => {
      const [, place, path] = /^draft (.*)\/(.*)$/s.exec(key) ?? [];
      return { place, path, ...JSON.parse(json) };
    };
    return new Map(entries.map(([key, json]) => [key, read(key, json)]));
  } catch {
    // Storage is forbidden, so nothing was kept.
    return new Map();
  }
}

function keyOf(place: string, path: string): string {
  return `${PREFIX}${place}/${path}`;
}

export function keepDraft(place: string, path: string, draft: Draft | null): void {
  const [key, all] = [keyOf(place, path), new Map(drafts.value)];
  const kept = draft && { ...draft, place, path };
  if (kept) all.set(key, kept);
  else all.delete(key);
  remember("session", key, kept && JSON.stringify(kept));
  drafts.set(all);
}

export function moveDrafts({ from, to }: { from: string; to: string }): void {
  for (const draft of [...drafts.value.values()].filter(({ place }) => place === from)) {
    keepDraft(from, draft.path, null);
    keepDraft(to, draft.path, draft);
  }
}

export function useDraft(
  place: string,
  path: string,
): [Draft | null, (draft: Draft | null) => void] {
  const draft = useStore(drafts).get(keyOf(place, path)) ?? null;
  return [draft, (next) => keepDraft(place, path, next)];
}
