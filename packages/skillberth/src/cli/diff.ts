import type { FileChange, Hunk } from "@skillberth/versions";
import { oneLine, style } from "./terminal.js";

const CHANGES: Record<FileChange["change"], string> = {
  added: "added",
  removed: "removed",
  modified: "modified",
  encoding: "same text, other line endings or encoding",
  mode: "same content",
};

export function diffLines(changes: readonly FileChange[]): string[] {
  return changes.flatMap(({ path, change, binary, executable, hunks }) => {
    const facts = [
      CHANGES[change],
      ...(binary ? ["binary"] : []),
      ...(executable === null ? [] : [executable ? "now executable" : "no longer executable"]),
    ];
    return [`${style.bold(oneLine(path))} (${facts.join(", ")})`, ...hunkLines(hunks)];
  });
}

export function hunkLines(hunks: readonly Hunk[]): string[] {
  return hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    style.cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
    ...lines.map((line) =>
      line[0] === "+" ? style.green(line) : line[0] === "-" ? style.red(line) : line,
    ),
  ]);
}
