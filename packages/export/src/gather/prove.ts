import { type Diagnostic, decodeText, type Position, positionsIn } from "@skillberth/schema";
import { note } from "../codes.js";
import { isFirm, type Reference, type Scan } from "../scan/reference.js";
import type { Scans } from "../scan/scan-file.js";
import type { Places } from "./resolve.js";
import type { Rewritten } from "./rewrite.js";

/**
 * Reads an exported file afresh and resolves its references among the exported files alone. One
 * that the source resolved has to arrive at its copy; any other that leads nowhere was broken before.
 */
export async function proveFile(
  { file, followed, promises }: Rewritten,
  places: Places,
  scans: Scans,
): Promise<Diagnostic[]> {
  const judge = ({ references }: Scan): { lost: Reference[]; broken: Reference[] } => {
    const search = places.searchFolders(references, file.path);
    const checked = promises.length > 0 ? references : references.filter(isFirm);
    const targets = checked.map((reference) => places.resolve(reference, file.path, search)?.path);
    const reached = new Set(targets);
    const lost = promises
      .filter(({ place }) => !reached.has(place))
      .map(({ reference }) => reference);
    const known = new Set([...followed.reported, ...lost.map(({ path }) => path)]);
    const broken = checked.filter(
      (reference, index) =>
        targets[index] === undefined && isFirm(reference) && !known.has(reference.path),
    );
    return { lost, broken };
  };
  const isSound = (scan: Scan): boolean =>
    Object.values(judge(scan)).every((faults) => faults.length === 0);

  const original = followed.entry.file;
  const { lost, broken } = judge(
    file === original ? followed.scan : await scans.of(file, true, isSound),
  );
  if (lost.length + broken.length === 0) return [];
  const [before, after] = [original, file].map(({ bytes }) =>
    positionsIn(decodeText(bytes).text),
  ) as [Locator, Locator];
  return [
    ...lost.map(({ path, from }) =>
      note(
        "reference-lost",
        `${path} is found in the source, but cannot be made to work in the export.`,
        file.path,
        before(from),
      ),
    ),
    ...broken.map(({ path, from }) =>
      note(
        "reference-broken",
        `${path} leads nowhere, in the source as in the export.`,
        file.path,
        after(from),
      ),
    ),
  ];
}

type Locator = (offset: number) => Position;
