import { basename } from "node:path";
import {
  createFile,
  createManifest,
  createTree,
  ENTRY_FILE,
  folderSource,
  loadedFrom,
  type Manifest,
  readTree,
  type SkillTree,
  sha256,
} from "@skillberth/bundle";
import type { Diagnostic, Header, Limits } from "@skillberth/schema";
import { portableRelative, realPath } from "@skillberth/workspace";
import { renderReadme } from "./readme.js";

export interface ExportOptions {
  /** Nothing outside this folder is gathered. Its `tools/` and `skills/` hold the dependencies. */
  root: string;
  limits?: Limits;
}

/** A skill as it would be exported. */
export interface PreparedExport {
  name: string;
  header: Header;
  tree: SkillTree;
  manifest: Manifest;
  diagnostics: Diagnostic[];
}

/** Reads the skill folder or one-file workflow at `path`. Throws when it cannot stand alone. */
export async function prepareExport(path: string, options: ExportOptions): Promise<PreparedExport> {
  const source = folderSource(options.root);
  const place = portableRelative(realPath(options.root), realPath(path));
  const tree =
    source.kindOf(place) === "file"
      ? createTree([createFile(ENTRY_FILE, source.read(place))])
      : readTree(source, place, options);
  const { name, header, diagnostics } = loadedFrom(tree, basename(path, ".md"));
  const manifest = createManifest(name, header, tree);
  return {
    name,
    header,
    tree,
    diagnostics,
    manifest: { ...manifest, readmeSha256: sha256(renderReadme(manifest)) },
  };
}

/** The files of a skill, as a plain copy would have them, that reach outside its folder. */
export async function needsGathering(tree: SkillTree): Promise<string[]> {
  return tree.files
    .filter(({ bytes }) => bytes.includes("CLAUDE_PLUGIN_ROOT}/"))
    .map(({ path }) => path);
}
