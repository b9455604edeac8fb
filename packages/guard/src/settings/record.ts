// What cannot be told from an agent's files themselves: which off switches are ours, and what was
// empty before we came. It lies with the checkout, and git ignores it.
import { join } from "node:path";
import type { DocumentFormat } from "@skillberth/schema";
import { checkoutOf, readDocument, type Scope, type Workspace } from "@skillberth/workspace";
import type { Addition } from "./additions.js";

export interface Switch {
  agent: string;
  /** What the agent calls the skill. */
  name: string;
  addition: Addition;
}

/** Turns the text that is left when ours is taken out into the text that was there. */
export interface Mend {
  /** The SHA-256 of the text that it applies to. */
  of: string;
  from: number;
  to: number;
  text: string;
}

export interface FileRecord {
  switches?: Switch[];
  mend?: Mend;
  /** The empty folder in or below which we made the file, from the scope's root. */
  emptyFolder?: string;
}

export interface GuardRecord {
  formatVersion: 1;
  /** By path from the scope's root. */
  files: Record<string, FileRecord>;
}

export const RECORD_FORMAT: DocumentFormat<GuardRecord> = { name: "guard", version: 1 };

export function recordPath(workspace: Workspace, scope: Scope): string {
  return join(checkoutOf(workspace, scope).localDir, "guard.json");
}

export function readRecord(workspace: Workspace, scope: Scope): GuardRecord["files"] {
  return readDocument(RECORD_FORMAT, recordPath(workspace, scope))?.files ?? {};
}
