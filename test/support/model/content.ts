// A skill's files as a function of its version and its edits, and back. Each upstream change and
// each edit has a line or a file to itself, so no merge can rightly conflict or drop one.
import fs from "node:fs";
import { expect } from "vitest";
import { skillMd, snapshot, write } from "../sandbox.js";

export interface Content {
  version: number;
  /** Ascending. A number is used once in a run. */
  edits: number[];
}

const SLOTS = 40;
const range = (length: number) => Array.from({ length }, (_, index) => index);
const hasSlot = (edit: number) => edit % 2 === 0 && edit / 2 < SLOTS;

export function filesOf(name: string, { version, edits }: Content): Record<string, string> {
  const changes = range(version + 1).map((change) => `Change ${change}\n`);
  const slots = range(SLOTS).map((slot) => {
    const edit = edits.includes(2 * slot) ? `Edit ${2 * slot}` : `Blank ${slot}`;
    return `Slot ${slot}\n${edit}\n`;
  });
  const files = {
    "SKILL.md": skillMd(name, { header: `metadata:\n  version: 1.0.${version}` }),
    "notes.md": [...changes, "\nSlots\n\n", ...slots].join(""),
    // So that upstream also adds and deletes files.
    [`release-${version}.md`]: `Release ${version}\n`,
  };
  for (const edit of edits) if (!hasSlot(edit)) files[`edit-${edit}.md`] = `Edit ${edit}\n`;
  return files;
}

/** Fails on a folder that is anything but one whole version with some edits. */
export function readContent(name: string, folder: string): Content | null {
  if (!fs.existsSync(folder)) return null;
  const files = snapshot(folder);
  const text = Object.values(files).join("");
  const content = {
    version: Number(/version: 1\.0\.(\d+)/.exec(text)?.[1]),
    edits: union([...text.matchAll(/^Edit (\d+)$/gm)].map(([, edit]) => Number(edit))),
  };
  expect(files, `${folder} is one version with its edits`).toEqual(filesOf(name, content));
  return content;
}

export function writeContent(name: string, folder: string, content: Content | null) {
  fs.rmSync(folder, { recursive: true, force: true });
  if (content) write(folder, filesOf(name, content));
}

export function union<T extends number | string>(...lists: readonly T[][]): T[] {
  return [...new Set(lists.flat())].sort((left, right) => (left < right ? -1 : 1));
}
