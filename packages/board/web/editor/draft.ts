import { useState } from "preact/hooks";
import { recall, remember } from "../core/store.js";

/** An edit that is not saved, with the file that it started from. */
export interface Draft {
  text: string;
  base: string;
  /** The hash of `base`; null for a file that does not exist yet. */
  seen: string | null;
}

const drafts = new Map<string, Draft>();

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** A draft outlives a visit to another page, and a reload. */
export function useDraft(
  place: string,
  path: string,
): [Draft | null, (draft: Draft | null) => void] {
  const key = `draft ${place}/${path}`;
  const [draft, setDraft] = useState<Draft | null>(
    () => drafts.get(key) ?? JSON.parse(recall("session", key) ?? "null"),
  );
  const keep = (next: Draft | null): void => {
    if (next) drafts.set(key, next);
    else drafts.delete(key);
    remember("session", key, next && JSON.stringify(next));
    setDraft(next);
  };
  return [draft, keep];
}
