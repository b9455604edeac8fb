// What this checkout last put in each folder. A pull moves the lock and leaves the folders, so only
// this can tell an edit from an older version. Git ignores it, and it gives no trust.
import { join, resolve } from "node:path";
import { compareText, type DocumentFormat, expected } from "@skillberth/schema";
import {
  checkoutOf,
  portableRelative,
  readDocument,
  type Scope,
  scopeKey,
  type Transaction,
  type Workspace,
} from "@skillberth/workspace";
import { canonical, type LockEntry } from "./lock/entry.js";

/** By absolute path. Null for a folder that Skillberth filled, though with what is not known. */
export type PlacedFolders = ReadonlyMap<string, LockEntry | null>;

export interface CheckoutReceipt {
  folders: PlacedFolders;
  /** For each skill that was disabled here with edits, the date of the backup that holds them. */
  parked: ReadonlyMap<string, string>;
}

interface StoredReceipt {
  formatVersion: 1;
  folders: Record<string, LockEntry | null>;
  parked?: Record<string, string>;
}

const RECEIPT_FORMAT: DocumentFormat<StoredReceipt> = { name: "receipt", version: 1 };

/** The receipt's forerunner, which lay in the cache and had one digest for each name. */
export const PLACED_FORMAT: DocumentFormat<{ digests: Record<string, string> }> = {
  name: "placed",
  version: 1,
};

/** Null when there is none. A corrupt one can be worked out again, so it only earns a warning. */
export function readReceipt(
  workspace: Workspace,
  scope: Scope,
  warnings: string[],
): CheckoutReceipt | null {
  try {
    const stored = readDocument(RECEIPT_FORMAT, receiptPath(workspace, scope));
    if (!stored) return null;
    const folders = Object.entries(stored.folders);
    return {
      folders: new Map(folders.map(([path, entry]) => [resolve(scope.root, path), entry])),
      parked: new Map(Object.entries(stored.parked ?? {})),
    };
  } catch (error) {
    const { code, message } = expected(error);
    if (code !== "receipt-corrupt") throw error;
    warnings.push(`${message} What was placed here is worked out from the lock's history instead.`);
    return null;
  }
}

export function writeReceipt(
  transaction: Transaction,
  { workspace, scope }: { workspace: Workspace; scope: Scope },
  { folders: placed, parked }: CheckoutReceipt,
): void {
  const folders = [...placed]
    .map(
      ([path, entry]) => [portableRelative(scope.root, path), entry && canonical(entry)] as const,
    )
    .sort(([left], [right]) => compareText(left, right));
  const stored: StoredReceipt = { formatVersion: 1, folders: Object.fromEntries(folders) };
  if (parked.size > 0) stored.parked = Object.fromEntries(parked);
  transaction.writeDocument(RECEIPT_FORMAT, receiptPath(workspace, scope), stored);
}

/** Digests by name, as a release without receipts last placed them. */
export function readEarlierDigests({ user }: Workspace, scope: Scope): Map<string, string> {
  const path = join(user.stateDir, "cache", "placed", `${scopeKey(scope)}.json`);
  try {
    return new Map(Object.entries(readDocument(PLACED_FORMAT, path)?.digests ?? {}));
  } catch (error) {
    expected(error);
    return new Map();
  }
}

export function receiptPath(workspace: Workspace, scope: Scope): string {
  return join(checkoutOf(workspace, scope).localDir, "receipt.json");
}
