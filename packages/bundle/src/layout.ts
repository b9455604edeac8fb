import { decodeText, formatDocument, isRecord } from "@skillberth/schema";
import type { ArchiveFile } from "./archive/write-zip.js";
import type { Manifest } from "./manifest.js";
import { below } from "./paths.js";
import { signManifest } from "./signature.js";
import type { FileSource } from "./source/source.js";
import type { SkillTree } from "./tree.js";

export const MANIFEST_FILE = "manifest.json";
export const SIGNATURE_FILE = "signature.json";
export const README_FILE = "README.md";
export const SKILL_FOLDER = "skill";

export interface BundleContent {
  manifest: Manifest;
  readme: string;
  tree: SkillTree;
  /** PEM. When given, the bundle is signed. */
  privateKey?: string;
}

/** The files of a bundle, ready for `writeZip`. */
export function bundleFiles({ manifest, readme, tree, privateKey }: BundleContent): ArchiveFile[] {
  const plain = (path: string, bytes: Buffer): ArchiveFile => ({ path, bytes, executable: false });
  const manifestBytes = Buffer.from(formatDocument(manifest));
  return [
    plain(MANIFEST_FILE, manifestBytes),
    plain(README_FILE, Buffer.from(readme)),
    ...(privateKey === undefined
      ? []
      : [plain(SIGNATURE_FILE, signManifest(manifestBytes, privateKey))]),
    ...tree.files.map((file) => ({ ...file, path: below(SKILL_FOLDER, file.path) })),
  ];
}

/** `bundle` is ours, with hashes. `bach` is BACH's export: the same shape, with none. */
export type Packaging = "plain" | "bundle" | "bach";

/** What the manifest.json in a folder makes of the `skill/` folder beside it. */
export function packagingAt(source: FileSource, folder: string): Packaging {
  const path = below(folder, MANIFEST_FILE);
  if (source.kindOf(path) !== "file") return "plain";
  let manifest: unknown;
  try {
    manifest = JSON.parse(decodeText(source.read(path)).text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // Treated as ours so that it is reported as corrupt, and not passed over.
    return "bundle";
  }
  if (!isRecord(manifest)) return "bundle";
  if ("formatVersion" in manifest || "digest" in manifest) return "bundle";
  return "bach_version" in manifest || "entry_points" in manifest ? "bach" : "plain";
}
