// Three small files tie a project to what the user's folder keeps for it:
//
//   <project>/.skillberth/local/checkout.json   the marker: a random id, and nothing else
//   checkouts/<id>.json                         the record: its key, and where it lies and lay
//   checkouts/at/<key by path>.json             a spare marker, for when `git clean` takes the first
//
// A repository can ship a marker, so no path or key is ever taken from one, and ids cannot be guessed.
import { lstatSync } from "node:fs";
import { basename, join } from "node:path";
import type { DocumentFormat } from "@skillberth/schema";
import { readDocument } from "../files.js";
import type { Workspace } from "../workspace.js";
import { isPresent, namesIn } from "../writer/disk.js";

export interface CheckoutRecord {
  formatVersion: 1;
  key: string;
  root: string;
  formerRoots: string[];
}

export const MARKER: DocumentFormat<{ formatVersion: 1; id: string }> = {
  name: "checkout-marker",
  version: 1,
};
export const RECORD: DocumentFormat<CheckoutRecord> = { name: "checkout", version: 1 };

export function localDirIn(stateDir: string): string {
  return join(stateDir, "local");
}

export function markerPath(stateDir: string): string {
  return join(localDirIn(stateDir), "checkout.json");
}

function recordsFolder({ user }: Workspace): string {
  return join(user.stateDir, "checkouts");
}

export function recordPath(workspace: Workspace, id: string): string {
  return join(recordsFolder(workspace), `${id}.json`);
}

export function sparePath(workspace: Workspace, keyByPath: string): string {
  return join(recordsFolder(workspace), "at", `${keyByPath}.json`);
}

export function readId(marker: string): string | null {
  if (!isPresent(marker) || !lstatSync(marker).isFile()) return null;
  return readDocument(MARKER, marker)?.id ?? null;
}

export function readRecord(workspace: Workspace, id: string | null): CheckoutRecord | null {
  return id === null ? null : readDocument(RECORD, recordPath(workspace, id));
}

/** Where each project that was ever written to lay last. */
export function knownRoots(workspace: Workspace): string[] {
  const names = namesIn(recordsFolder(workspace)).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => readRecord(workspace, basename(name, ".json"))?.root ?? []);
}
