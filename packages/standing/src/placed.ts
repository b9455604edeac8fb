// A pulled lock moves on while the folders stay. This remembers which bytes they were last filled
// with here, so that a restore knows what local edits started from.
import { join } from "node:path";
import { type DocumentFormat, expected, formatDocument, systemCode } from "@skillberth/schema";
import {
  readDocument,
  type Scope,
  scopeKey,
  type Workspace,
  writeAtomically,
} from "@skillberth/workspace";

interface StoredPlaced {
  formatVersion: 1;
  digests: Record<string, string>;
}

export const PLACED_FORMAT: DocumentFormat<StoredPlaced> = { name: "placed", version: 1 };

/** Digests by folder name. It is a cache: without it, edited folders are only left alone. */
export function readPlaced(workspace: Workspace, scope: Scope): Map<string, string> {
  try {
    return new Map(
      Object.entries(readDocument(PLACED_FORMAT, pathOf(workspace, scope))?.digests ?? {}),
    );
  } catch (error) {
    expected(error);
    return new Map();
  }
}

/** Called after the commit, which a failure here must not seem to undo. */
export function recordPlaced(
  workspace: Workspace,
  scope: Scope,
  steps: readonly { name: string; after: { digest: string } | null; load: unknown }[],
): void {
  try {
    const digests = readPlaced(workspace, scope);
    for (const { name, after, load } of steps) {
      if (!after) digests.delete(name);
      else if (load) digests.set(name, after.digest);
    }
    const stored: StoredPlaced = { formatVersion: 1, digests: Object.fromEntries(digests) };
    writeAtomically(pathOf(workspace, scope), formatDocument(stored));
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

function pathOf({ user }: Workspace, scope: Scope): string {
  return join(user.stateDir, "cache", "placed", `${scopeKey(scope)}.json`);
}
