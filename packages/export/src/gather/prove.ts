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
  const lostIn = ({ references }: Scan): Reference[] => {
    const search = places.searchFolders(references, file.path);
    const reached = new Set(
      references.map((reference) => places.resolve(reference, file.path, search)?.path),
    );
    return promises.filter(({ place }) => !reached.has(place)).map(({ reference }) => reference);
  };
  const exported =
    file === entry.file
      ? scan
      : await scans.of(file, true, (skimmed) => lostIn(skimmed).length === 0);
  const lost = promises.length === 0 ? [] : lostIn(exported);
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
    references
      .filter(({ path }, index) => references.findIndex((other) => other.path === path) === index)
      .map(({ path, from }) => note(code, `${path} ${fault}.`, file.path, positionAt(from)));
  return [
    ...report(
      lost,
      "reference-lost",
      "is found in the source, but cannot be made to work in the export",
    ),
    ...report(broken, "reference-broken", "leads nowhere, in the source as in the export"),
  ];
}
