import { type Diagnostic, decodeText, positionsIn } from "@skillberth/schema";
import { note } from "../codes.js";
import { isFirm, type Reference, type Scan } from "../scan/reference.js";
import type { Scans } from "../scan/scan-file.js";
import type { Places } from "./resolve.js";
import type { Rewritten } from "./rewrite.js";

/**
 * Resolves a file's references among the exported files alone, reading it afresh if it was
 * rewritten. One that the source resolved has to arrive at its copy.
 */
export async function proveFile(
  { file, followed, promises }: Rewritten,
  places: Places,
  scans: Scans,
): Promise<Diagnostic[]> {
  const { entry, scan, unresolved } = followed;
  let lost = promises;
  const keepsAll = ({ references }: Scan): boolean => {
    const search = places.searchFolders(references, file.path);
    // Most references are repeats, and each spelling needs resolving only once.
    const distinct = new Map(
      references.map((one) => [`${one.kind} ${one.anchor} ${one.path}`, one]),
    );
    const reached = new Set(
      [...distinct.values()].map((one) => places.resolve(one, file.path, search)?.path),
    );
    // Where two folders have a module of one name, the last that was put in front counts.
    const reachesLatest = (place: string): boolean =>
      references.some((one) => {
        if (one.kind !== "module") return false;
        const before = references.filter(({ from }) => from < one.from);
        const latestFirst = before.toSorted((left, right) => right.from - left.from);
        return (
          places.resolve(one, file.path, places.searchFolders(latestFirst, file.path))?.path ===
          place
        );
      });
    lost = promises.filter(({ place }) => !reached.has(place) && !reachesLatest(place));
    return lost.length === 0;
  };
  if (file !== entry.file) await scans.confirm(file, keepsAll);
  else if (promises.length > 0) keepsAll(scan);
  // A link to a declared dependency's place is broken in the source, and works here.
  const broken = unresolved.filter(
    (reference) => isFirm(reference) && !places.resolve(reference, file.path),
  );
  if (lost.length + broken.length === 0) return [];

  const positionAt = positionsIn(decodeText(entry.file.bytes).text);
  const report = (
    references: Reference[],
    code: "reference-lost" | "reference-broken",
    fault: string,
  ): Diagnostic[] =>
    // Each path once, where it first stands.
    [...new Map(references.toReversed().map(({ path, from }) => [path, from]))]
      .sort(([, left], [, right]) => left - right)
      .map(([path, from]) => note(code, `${path} ${fault}.`, file.path, positionAt(from)));
  return [
    ...report(
      lost.map(({ reference }) => reference),
      "reference-lost",
      "is found in the source, but cannot be made to work in the export",
    ),
    ...report(broken, "reference-broken", "leads nowhere, in the source as in the export"),
  ];
}
