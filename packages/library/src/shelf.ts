import type { Skipped } from "@skillberth/discover";
import type { Workspace } from "@skillberth/workspace";
import type { Store } from "./store/store.js";

/** What every part of an open library works with. */
export interface Shelf {
  workspace: Workspace;
  store: Store;
  dryRun: boolean;
  /** For a fault that was worked around. */
  warn(message: string): void;
  /** Called for each skill that has to be read into the index. */
  onIndex(): unknown;
}

/** For an answer that has no place of its own for what could not be searched. */
export function warnOfSkipped({ warn }: Shelf, { skipped }: { skipped: readonly Skipped[] }): void {
  for (const { path, reason } of skipped) warn(`Skipped ${path}: ${reason}.`);
}
