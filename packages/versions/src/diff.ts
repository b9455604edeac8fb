import type { SkillFile, SkillTree } from "@skillberth/bundle";
import { compareText, decodeText, isBinary } from "@skillberth/schema";
import { structuredPatch } from "diff";
import { filesByPath, sameFileContent } from "./content.js";

/** As in a unified diff: each line starts with a space, `-`, `+`, or `\` for a remark. */
export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
}

export interface FileChange {
  path: string;
  /** `encoding`: other bytes for the same text, such as CRLF. `mode`: only the executable bit. */
  change: "added" | "removed" | "modified" | "encoding" | "mode";
  binary: boolean;
  /** The new state of the executable bit when it changed or a new file has it, else null. */
  executable: boolean | null;
  hunks: Hunk[];
}

/** Bounds the quadratic search. Beyond it a file is shown as replaced, which hides nothing. */
const MAX_EDITS = 2000;
const CONTEXT_LINES = 3;

/** Every difference between two trees, in path order. */
export function diffTrees(before: SkillTree, after: SkillTree): FileChange[] {
  const [old, current] = [filesByPath(before), filesByPath(after)];
  return [...new Set([...old.keys(), ...current.keys()])]
    .sort(compareText)
    .flatMap((path) => diffFile(path, old.get(path), current.get(path)) ?? []);
}

/** Line endings play no part. */
export function diffText(before: string, after: string): Hunk[] {
  const [old, current] = [before.replaceAll("\r\n", "\n"), after.replaceAll("\r\n", "\n")];
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  return (
    structuredPatch("", "", old, current, "", "", options)?.hunks ?? [replacement(old, current)]
  );
}

function diffFile(path: string, before?: SkillFile, after?: SkillFile): FileChange | null {
  const executable =
    after && after.executable !== (before?.executable ?? false) ? after.executable : null;
  const same = before?.sha256 === after?.sha256;
  if (same && executable === null) return null;
  const binary = [before, after].some((file) => file && isBinary(file.bytes));
  if (same) return { path, change: "mode", binary, executable, hunks: [] };

  const textOf = (file?: SkillFile): string => (file ? decodeText(file.bytes).text : "");
  const hunks =
    binary || sameFileContent(before, after) ? [] : diffText(textOf(before), textOf(after));
  const change = !before
    ? "added"
    : !after
      ? "removed"
      : binary || hunks.length > 0
        ? "modified"
        : "encoding";
  return { path, change, binary, executable, hunks };
}

function replacement(before: string, after: string): Hunk {
  const marked = (sign: string, text: string): string[] =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line);
  const [removed, added] = [marked("-", before), marked("+", after)];
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed, ...added],
  };
}
