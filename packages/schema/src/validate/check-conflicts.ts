import { fencesIn } from "@skillberth/syntax";
import { type Diagnostic, positionsIn } from "../diagnostic.js";
import { decodeText, isBinary } from "../text.js";
import { isMarkdown, type ListedPath } from "./check-files.js";
import { diagnose } from "./codes.js";

/** A line of = is left alone, since it also underlines a heading. */
const MARKER = /^(?:<{7}(?: |$)|>{7} (?=\S))/gm;

/** Git's conflict markers, whole or half cleared away. Each conflict is reported once. */
export function checkConflicts(files: readonly ListedPath[]): Diagnostic[] {
  return files.flatMap(({ path: file, bytes }) => {
    if (!bytes || !mayHoldMarker(bytes) || isBinary(bytes) || /\.(?:patch|diff)$/i.test(file))
      return [];
    const { text } = decodeText(bytes);
    // A text about merging shows markers on purpose: in its samples, or anywhere in a script.
    const samples = !/\bconflicts?\b/i.test(text)
      ? []
      : isMarkdown(file)
        ? fencesIn(text)
        : [{ from: 0, to: text.length }];
    const markers = [...text.matchAll(MARKER)].filter(
      ({ index }) => !samples.some(({ from, to }) => from <= index && index < to),
    );
    const positionAt = positionsIn(text);
    return markers
      .filter(
        ([marker], place) => marker.startsWith("<") || !markers[place - 1]?.[0].startsWith("<"),
      )
      .map(({ index }) =>
        diagnose(
          "merge-conflict",
          "This is one of git's conflict markers: a merge was not finished.",
          {
            file,
            ...positionAt(index),
          },
        ),
      );
  });
}

/** Spares decoding nearly every file. */
function mayHoldMarker({ buffer, byteOffset, length }: Uint8Array): boolean {
  const bytes = Buffer.from(buffer, byteOffset, length);
  return ["<<<<<<<", ">>>>>>>"].some((marker) => bytes.includes(marker));
}
