// What all the kept summaries of a project rest on, so that it can be checked without being read.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import type { Workspace } from "@skillberth/workspace";
import { version } from "../../package.json";
import { type Stamped, stampOf } from "./stamps.js";

export interface Basis {
  /** Locks, receipts, configuration and policy, present or not. */
  files: string[];
  /** Folders in which a new name matters, as that of a misspelled ban list does. */
  listed: string[];
  stamp: string;
  /** Where the locks want a skill. */
  wanted: string[];
  warnings: string[];
}

/** Everything that one folder's standing was read from. */
export interface Grounds extends Stamped {
  basis: Pick<Basis, "files" | "listed" | "stamp">;
}

export function groundsHold(grounds: Grounds, folder: string, workspace: Workspace): boolean {
  return holds(grounds.basis, workspace) && grounds.stamp === stampOf(folder, grounds.paths);
}

export function holds(basis: Grounds["basis"], workspace: Workspace): boolean {
  return basis.stamp === stampOfBasis(basis, workspace);
}

export function stampOfBasis(
  { files, listed }: Pick<Basis, "files" | "listed">,
  { env, home, now }: Workspace,
): string {
  // Reviews expire by the day, and these variables move agents' folders and repositories' hosts.
  const day = now().toISOString().slice(0, 10);
  const places = Object.entries(env).filter(([name]) => /_(HOME|DIR|HOST)$/.test(name));
  const facts = [version, day, home, places.sort(), stampOf("", files), listed.map(namesOrNull)];
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex").slice(0, 16);
}

function namesOrNull(folder: string): string[] | null {
  try {
    return readdirSync(folder);
  } catch {
    return null;
  }
}
