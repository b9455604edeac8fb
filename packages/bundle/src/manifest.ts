import {
  type Dependencies,
  type DocumentFormat,
  type Header,
  parseDocument,
  unsafe,
} from "@skillberth/schema";
import { createTree, digestOf, type SkillTree } from "./tree.js";

export interface ManifestFile {
  /** Below `skill/`. */
  path: string;
  sha256: string;
  size: number;
  executable: boolean;
}

/** A file that export copied in from outside the skill's folder. */
export interface GatheredFile {
  /** Below `skill/`. */
  path: string;
  /** Where it lay, relative to the author's project. */
  source: string;
  /** What first called for it: a declared dependency, or a kind of reference. */
  kind: "tool" | "service" | "workflow" | "link" | "path" | "import" | "symlink";
  /** Of the tool or skill that it belongs to. */
  version: string | null;
  /** The files below `skill/` that declare it or refer to it. */
  neededBy: string[];
}

/** What the skill expects to find on its user's machine. */
export interface Requirements {
  npm: string[];
  pypi: string[];
  programs: string[];
}

/** `manifest.json` of a bundle. Readers ignore keys that they do not know. */
export interface Manifest {
  formatVersion: 1;
  name: string;
  version: string | null;
  type: string;
  description: string | null;
  digest: string;
  dependencies: Dependencies;
  files: ManifestFile[];
  gathered?: GatheredFile[];
  requirements?: Requirements;
  /** Of the bundle's README.md, so that a signature covers that too. */
  readmeSha256?: string;
}

const MANIFEST: DocumentFormat<Manifest> = { name: "manifest", version: 1 };
const MAX_DIFFERENCES_SHOWN = 5;

export function createManifest(name: string, header: Header, tree: SkillTree): Manifest {
  return {
    formatVersion: 1,
    name,
    version: header.version,
    type: header.type ?? "skill",
    description: header.description,
    digest: tree.digest,
    dependencies: header.dependencies,
    files: tree.files.map(({ path, sha256, bytes, executable }) => ({
      path,
      sha256,
      size: bytes.length,
      executable,
    })),
  };
}

export function parseManifest(content: Uint8Array | string, label: string): Manifest {
  return parseDocument(MANIFEST, content, label);
}

/**
 * Throws unless the files are exactly those that the manifest lists. The tree that comes back
 * has the manifest's executable bits, since many archivers lose them.
 */
export function checkAgainstManifest(
  tree: SkillTree,
  manifest: Manifest,
  label: string,
): SkillTree {
  const listed = new Map(manifest.files.map((file) => [file.path, file]));
  const found = tree.files.map(({ path, sha256, bytes }) => ({ path, sha256, size: bytes.length }));
  const differences = differencesFrom(manifest, found);
  if (
    differences.length === 0 &&
    ![tree.digest, digestOf(manifest.files)].every((digest) => digest === manifest.digest)
  ) {
    differences.push("its digest is not that of its files");
  }
  if (differences.length > 0) throw manifestMismatch(label, differences);

  const files = tree.files.map((file) => ({
    ...file,
    executable: listed.get(file.path)?.executable === true,
  }));
  return createTree(files, tree.omitted);
}

export function differencesFrom(
  manifest: Manifest,
  found: readonly { path: string; sha256: string; size: number }[],
): string[] {
  const listed = new Map(manifest.files.map((file) => [file.path, file]));
  const present = new Set(found.map(({ path }) => path));
  return [
    ...found.flatMap(({ path, sha256, size }) => {
      const expected = listed.get(path);
      if (!expected) return `${path} is not listed`;
      return expected.sha256 === sha256 && expected.size === size ? [] : `${path} was changed`;
    }),
    ...[...listed.keys()].filter((path) => !present.has(path)).map((path) => `${path} is missing`),
  ];
}

export function manifestMismatch(label: string, differences: readonly string[]): Error {
  const more = differences.length - MAX_DIFFERENCES_SHOWN;
  const shown = differences.slice(0, MAX_DIFFERENCES_SHOWN).join("; ");
  return unsafe(
    "manifest-mismatch",
    `${label} differs from its manifest: ${shown}${more > 0 ? `; and ${more} more` : ""}.`,
    "The bundle was damaged or altered after export. Get a fresh copy from its author.",
  );
}
