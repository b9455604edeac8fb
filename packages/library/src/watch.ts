// Polls. File system events would need a watcher on thousands of folders, miss roots that do not
// exist yet, and not work on network drives; the freshness check is only stat calls.
import { join } from "node:path";
import { messageOf } from "@skillberth/schema";
import { scopesOf } from "@skillberth/workspace";
import type { Catalogue } from "./catalogue/catalogue.js";
import { readCatalogue, stampOf } from "./catalogue/read.js";
import type { Shelf } from "./shelf.js";

const MIN_PAUSE_MS = 500;
/** Resting this many times as long as a check took keeps a large library from filling a core. */
const REST_FACTOR = 15;
const MAX_PAUSE_MS = 10_000;
/** A change of policy that matters to a skill shows in its trust. These matter beyond that. */
const STATE_FILES = [
  "lock.json",
  "blacklist.json",
  "sources.json",
  "reviews.json",
  "reviews",
  "config.json",
];

export interface WatchOptions {
  /** A check is put off while this is true, so that it does not hold up a request. */
  paused?(): boolean;
  /** A catalogue that was just read. The first call then waits for a change from it. */
  since?: Catalogue;
}

export function watchLibrary(
  shelf: Shelf,
  onChange: (catalogue: Catalogue) => void,
  { paused, since }: WatchOptions,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let last = since && stateOf(shelf, since);

  const check = async (): Promise<void> => {
    if (last !== undefined && paused?.()) {
      timer = setTimeout(check, MIN_PAUSE_MS).unref();
      return;
    }
    const started = performance.now();
    try {
      const catalogue = await readCatalogue(shelf);
      const state = stateOf(shelf, catalogue);
      if (state !== last && !stopped) onChange(catalogue);
      last = state;
    } catch (error) {
      shelf.warn(`The library cannot be read: ${messageOf(error)}`);
    }
    const pause = Math.min(
      Math.max(MIN_PAUSE_MS, (performance.now() - started) * REST_FACTOR),
      MAX_PAUSE_MS,
    );
    if (!stopped) timer = setTimeout(check, pause).unref();
  };
  if (since) timer = setTimeout(check, MIN_PAUSE_MS).unref();
  else void check();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

function stateOf({ workspace }: Shelf, { skills, absent }: Catalogue): string {
  const files = scopesOf(workspace).flatMap(({ stateDir }) =>
    STATE_FILES.map((name) => join(stateDir, name)),
  );
  return [
    ...[...files, join(workspace.user.stateDir, "annotations.json")].map(stampOf),
    ...[...skills, ...absent].map(({ entry, hash, loads, digest, state, trust, behind }) =>
      [entry, hash, loads, digest, state, trust, behind].join(" "),
    ),
  ].join("\n");
}
