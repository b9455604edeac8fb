import { api, connection } from "./api.js";
import { withQuery } from "./router.js";
import { Store } from "./store.js";

const INTERVAL_MS = 1000;

/** Counts the times that something on disk was seen to change. */
export const changes = new Store(0);
/** The skill on the screen, all of whose files the server then watches. */
export const openSkill = new Store<string | null>(null);

let seen: number | undefined;

export function refetch(): void {
  changes.set(changes.value + 1);
}

export function startPulse(): void {
  const beat = async (): Promise<void> => {
    const wasOpen = connection.value === "open";
    const path = withQuery("/pulse", { skill: openSkill.value });
    // A failure shows through `connection`.
    const answer = document.hidden ? null : await api<{ revision: number }>(path).catch(() => null);
    if (answer && (answer.revision !== seen || !wasOpen)) refetch();
    seen = answer?.revision ?? seen;
    setTimeout(beat, INTERVAL_MS);
  };
  void beat();
}
