import { closeSync, constants, fstatSync, openSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import {
  DEFAULT_LIMITS,
  type Diagnostic,
  diagnose,
  formatBytes,
  type Header,
  type HeaderReading,
  isMissing,
  nameProblem,
  readHeader,
  type SkillType,
} from "@skillberth/schema";
import { TYPE_FOLDERS } from "@skillberth/workspace";
import { causeOf, type Place } from "./walk.js";

/** What the top of an entry file says. */
export interface EntryReading extends HeaderReading {
  /** The bytes that were read: the file, or its start. */
  bytes: Buffer;
}

const MAX_DESCRIPTION = 1024;

/**
 * Reads the start of a regular file. The kind is checked again after opening, and the open cannot
 * block, because the name may have become a pipe in between.
 */
export function readRegularFile(path: string, maxBytes: number): Buffer {
  const notRegular = (): Error => new Error("it is not a regular file");
  if (!statSync(path).isFile()) throw notRegular();
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw notRegular();
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, maxBytes));
    let length = 0;
    while (length < bytes.length) {
      const count = readSync(descriptor, bytes, length, bytes.length - length, length);
      if (count === 0) break;
      length += count;
    }
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** Reads the start of a skill's entry file. Never throws: a fault becomes a diagnostic. */
export function readEntry(place: Place, maxBytes = DEFAULT_LIMITS.headerBytes): EntryReading {
  const file = basename(place.entry);
  const top = { file, line: 1, column: 1 };
  let bytes: Buffer;
  try {
    bytes = readRegularFile(place.entry, maxBytes);
  } catch (error) {
    const cause = isMissing(error) ? "it is a link to nothing" : causeOf(error);
    const fault = diagnose("skill-unreadable", `${file} cannot be read: ${cause}.`, top);
    return { ...readHeader(""), diagnostics: [fault], bytes: Buffer.alloc(0) };
  }

  const cut = bytes.length === maxBytes;
  const impliedName = mayLackHeader(place) ? shortNameOf(place) : undefined;
  const reading = readHeader(cut ? withoutSplitCharacter(bytes) : bytes, { file, impliedName });
  const diagnostics = reading.diagnostics.map((diagnostic) =>
    cut && diagnostic.code === "header-unclosed"
      ? diagnose(
          "header-too-large",
          `The header does not end within ${formatBytes(bytes.length)}.`,
          top,
        )
      : diagnostic,
  );
  return { ...reading, diagnostics: [...diagnostics, ...placeFaults(place, reading)], bytes };
}

/** The header's name, else that of the folder or file. */
export function nameAt(place: Place, { name }: Pick<Header, "name">): string {
  return (name?.trim() ?? shortNameOf(place)).normalize("NFC");
}

/** The header's type, else the one that its folder in a library stands for. */
export function typeAt(
  { trail, type: configured }: Place,
  header: Pick<Header, "type">,
): SkillType {
  const type = header.type ?? configured ?? null;
  if (type !== null || trail.length < 2) return type ?? "skill";
  const match = Object.entries(TYPE_FOLDERS).find(([, folder]) => folder === trail[0]);
  return (match?.[0] as SkillType | undefined) ?? "skill";
}

/** The name of a skill's folder, or of its one file without `.md`. */
export function shortNameOf({ trail, path }: Pick<Place, "trail" | "path">): string {
  return (trail.at(-1) ?? basename(path)).normalize("NFC");
}

/** Whether a flat file is plain Markdown that only happens to lie among skills. */
export function isNote(place: Place, diagnostics: readonly Pick<Diagnostic, "code">[]): boolean {
  if (!place.flat || mayLackHeader(place) || place.trail[0] === TYPE_FOLDERS.workflow) return false;
  const has = (code: string): boolean => diagnostics.some((fault) => fault.code === code);
  return has("header-missing") || (has("name-missing") && has("description-missing"));
}

function mayLackHeader(place: Place): boolean {
  return place.flat && (place.mayLackHeader || place.trail.at(-2) === TYPE_FOLDERS.workflow);
}

function placeFaults(place: Place, { header, locate }: HeaderReading): Diagnostic[] {
  const file = basename(place.entry);
  const at = (key: string): Parameters<typeof diagnose>[2] => ({ file, ...locate(key) });
  const faults: Diagnostic[] = [];
  if (!place.flat && file !== "SKILL.md") {
    const message = `The file is named ${file}; most agents look only for SKILL.md.`;
    faults.push(diagnose("file-name-case", message, { file, line: 1, column: 1 }));
  }
  const name = nameAt(place, header);
  const problem = header.name === null ? null : nameProblem(name);
  if (problem) faults.push(diagnose("name-invalid", `The name ${problem}.`, at("name")));
  if (name !== shortNameOf(place)) {
    const message = `The name "${name}" differs from the ${place.flat ? "file" : "folder"}'s, "${shortNameOf(place)}".`;
    faults.push(diagnose("name-mismatch", message, at("name")));
  }
  const length = [...(header.description?.trim() ?? "")].length;
  if (length > MAX_DESCRIPTION) {
    const message = `The description has ${length} characters; the limit is ${MAX_DESCRIPTION}.`;
    faults.push(diagnose("description-too-long", message, at("description")));
  }
  return faults;
}

/** Half a UTF-8 character at the cut would make the whole file look like another encoding. */
function withoutSplitCharacter(bytes: Buffer): Buffer {
  const utf16 = bytes.subarray(0, 4).includes(0);
  let end = bytes.length;
  while (!utf16 && end > bytes.length - 4 && (bytes[end - 1] as number) >= 0x80) {
    if ((bytes[--end] as number) >= 0xc0) break;
  }
  return bytes.subarray(0, end);
}
