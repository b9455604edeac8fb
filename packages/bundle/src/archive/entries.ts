import type { ListedFile } from "../source/listed.js";

/** An archive whose structure has been checked. Names are still as the archive spells them. */
export interface ArchiveListing {
  files: ListedFile[];
  folders: string[];
  warnings: string[];
  /** The costly step, left until cheap checks pass: after it every file is sound and readable. */
  prepare(): Promise<void>;
}

/** Undoes the harmless spellings: `./a`, and `a\b` from Windows tools. `..` stays, to be refused. */
export function normaliseEntryName(name: string): string {
  return name
    .replaceAll("\\", "/")
    .replace(/^(?:\.(?:\/+|$))+/, "")
    .normalize("NFC");
}
