import { below, createFile, parentOf, type SkillFile } from "@skillberth/bundle";
import { compareText, decodeText, encodeText } from "@skillberth/schema";
import { note } from "../codes.js";
import { wayBetween } from "../scan/reference.js";
import { type Collection, GATHERED_FOLDER } from "./collection.js";
import type { Followed, Tie } from "./follow.js";

export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** A file as it is exported, with the places that its references must reach. */
export interface Rewritten {
  file: SkillFile;
  followed: Followed;
  promises: (Tie & { place: string })[];
}

const NOTE_FILE = "NOT-INCLUDED.md";

/** Applies edits in order of position; of two that overlap, the one given first. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = "";
  let at = 0;
  for (const edit of edits.toSorted((left, right) => left.from - right.from)) {
    if (edit.from < at) continue;
    result += text.slice(at, edit.from) + edit.text;
    at = edit.to;
  }
  return result + text.slice(at);
}

/**
 * Settles the links that were cut: at their file if something else brought it in, else at a note
 * that lists what is missing. Returns that note, if one is needed.
 */
export function settleCutLinks(
  collection: Collection,
  followed: readonly Followed[],
): SkillFile | null {
  const missing = new Set<string>();
  let place = below(GATHERED_FOLDER, NOTE_FILE);
  while (!collection.places.isFree(place)) place = place.replace(/\.md$/, "-.md");

  for (const tie of followed.flatMap(({ ties }) => ties).filter((tie) => tie.place === null)) {
    tie.place = collection.copyOf(tie.target.path)?.file.path ?? null;
    if (tie.place !== null || (tie.reference.kind === "mention" && tie.target.kind === "folder"))
      continue;
    missing.add(tie.target.path);
    if (tie.reference.kind !== "mention") tie.place = place;
  }
  if (missing.size === 0) return null;

  const message = `Documents that the skill links to refer on to ${missing.size} more, which are not included. ${place} lists them.`;
  collection.diagnostics.push(note("references-cut", message, place));
  collection.places.add(place);
  const lines = [
    "# Not included",
    "",
    "The link that you followed led to one of the files below. They are in the repository that this",
    "skill was exported from, but the skill does not refer to them itself, so they were not copied.",
    "",
    ...[...missing].sort(compareText).map((path) => `    ${path || "."}`),
  ];
  return createFile(place, `${lines.join("\n")}\n`);
}

/** Respells the references that would no longer arrive. The file keeps its encoding and endings. */
export function rewriteFile(collection: Collection, followed: Followed): Rewritten {
  const { places } = collection;
  const { entry, scan, ties, bases } = followed;
  const here = entry.file.path;
  const promises = ties.flatMap((tie) => {
    const place = gatheredPathOf(collection, tie);
    return place === null ? [] : { ...tie, place };
  });
  const searched = promises
    .filter(({ reference }) => reference.kind === "search")
    .map(({ place }) => place);
  const search = [...searched, ...places.searchFolders(scan.references, here)];

  const edits = new Map<string, Edit>();
  // A second copy's own folder gets respelled, and with that every path that is built on it.
  const isTwin = entry.kind === "import" && collection.isOwn(entry.from);
  for (const { reference, target, place } of promises) {
    const isModule = reference.kind === "module";
    const arrives = places.resolve(reference, here, search)?.path === place;
    if (arrives && (isModule || !isTwin)) continue;
    const fromFile = isModule
      ? wayToModule(here, place, target.candidate)
      : wayBetween(parentOf(here), place);
    const fromSkill = place || ".";
    // Such a path is tried from the file's folder first, where `./`, for one, always leads somewhere.
    const nearer = places.locate(below(parentOf(here), fromSkill));
    const unanchored = nearer && nearer.path !== place ? fromFile : fromSkill;
    const asWritten =
      bases.file.includes(target.base) && target.base !== bases.skill ? fromFile : unanchored;
    const { candidate } = target;
    const text = reference.spell({ fromFile, fromSkill, unanchored, asWritten, candidate });
    if (text !== null)
      edits.set(`${reference.from} ${text}`, { from: reference.from, to: reference.to, text });
  }
  if (edits.size === 0) return { file: entry.file, followed, promises };

  const decoded = decodeText(entry.file.bytes);
  const bytes = encodeText({ ...decoded, text: applyEdits(decoded.text, [...edits.values()]) });
  return { file: createFile(here, bytes, entry.file.executable), followed, promises };
}

/** It leads through the folder above the module's packages, even from a file within them. */
function wayToModule(here: string, place: string, module: string): string {
  if (!`/${place}`.endsWith(`/${module}`)) return wayBetween(parentOf(here), place);
  const top = place.slice(0, -module.length).replace(/\/$/, "");
  return `${wayBetween(parentOf(here), top)}/${module}`;
}

/** A folder that is only passed through has a place only if something was gathered from it. */
function gatheredPathOf(
  { places, toolsFolder }: Collection,
  { reference, target, place }: Tie,
): string | null {
  if (place === null || places.locate(place)) return place;
  // `from tools.x import y` needs the folder above tools/, which is now the skill's own.
  const isAboveTools = toolsFolder !== undefined && target.path === parentOf(toolsFolder);
  return reference.kind === "search" && isAboveTools && places.locate("tools") ? "" : null;
}
