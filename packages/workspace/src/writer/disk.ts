import { lstatSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isMissing } from "@skillberth/schema";

/** Unlike `existsSync`, true for a link to nothing. */
export function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
}

/** Deletes what no longer matters, and says whether that worked. */
export function discard(path: string): boolean {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 2 });
    return true;
  } catch {
    return false;
  }
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or is gone already.
  }
}

export function nearestPresent(path: string): string {
  return isPresent(path) || dirname(path) === path ? path : nearestPresent(dirname(path));
}
