import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import {
  createTree,
  describeOmission,
  digestOf,
  folderSource,
  readTree,
  type SkillFile,
  type SkillTree,
} from "@skillberth/bundle";
import { compareText, isMissing } from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";

export type ExtensionKind = "handler" | "hook";

/** A module directly in `handlers/` or `hooks/`. */
export interface Entry {
  kind: ExtensionKind;
  name: string;
  /** Below the scope's state folder, such as `handlers/deploy.mjs`. */
  file: string;
}

export interface ScannedEntry extends Entry {
  /** The files whose change stops it. */
  reach: string[];
  /** The digest of those files. */
  digest: string;
}

/** Both folders, read once. What is listed, consented to and run is this one value. */
export interface Scan {
  tree: SkillTree;
  entries: ScannedEntry[];
  skipped: { file: string; reason: string }[];
}

const KINDS: readonly ExtensionKind[] = ["handler", "hook"];
const MODULE = /^[^_.].*\.[cm]?js$/;
const OTHER_CODE = /^\w+\/[^_./][^/]*(?<!\.d)\.([cm]?ts|py|sh|ps1)$/;

/** From the folder's listing alone. Names that start with `_` are shared code. */
export function listEntries({ stateDir }: Scope, kind: ExtensionKind): Entry[] {
  try {
    return readdirSync(join(stateDir, `${kind}s`))
      .filter((name) => MODULE.test(name))
      .map((name) => name.normalize("NFC"))
      .sort(compareText)
      .map((name) => ({ kind, name: posix.parse(name).name, file: `${kind}s/${name}` }));
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

export function scanExtensions(scope: Scope): Scan {
  const tree = readBothFolders(scope);
  const byPath = new Map(tree.files.map((file) => [file.path, file]));
  const listed = KINDS.flatMap((kind) => listEntries(scope, kind)).filter(({ file }) =>
    byPath.has(file),
  );
  const entryPaths = new Set(listed.map(({ file }) => file));
  const entries = listed.map((entry) => {
    const reach = reachOf(entry, tree.files, entryPaths);
    return { ...entry, reach: reach.map(({ path }) => path), digest: digestOf(reach) };
  });
  const skipped = [
    ...tree.omitted.flatMap(({ path, reason }) =>
      reason === "os-litter"
        ? []
        : { file: path, reason: `it is ${describeOmission(reason)}, so it cannot be imported` },
    ),
    ...tree.files.flatMap(({ path }) =>
      OTHER_CODE.test(path)
        ? { file: path, reason: "only .mjs, .js and .cjs files are loaded" }
        : [],
    ),
  ];
  return { tree, entries, skipped };
}

function readBothFolders({ stateDir }: Scope): SkillTree {
  if (!existsSync(stateDir)) return createTree([]);
  const inFolders = (path: string): boolean => /^(handlers|hooks)(\/|$)/.test(path);
  const { files, omitted } = readTree(folderSource(stateDir), "", {
    outsideLinks: "omit",
    exclude: (path) => !inFolders(path),
  });
  return createTree(
    files,
    omitted.filter(({ path }) => inFolders(path)),
  );
}

/**
 * An entry's own file, all shared files, and the other entries that any of those name. This only
 * decides when it stops: whatever else it imports still comes from the consented copy.
 */
function reachOf(
  entry: Entry,
  files: readonly SkillFile[],
  entries: ReadonlySet<string>,
): SkillFile[] {
  const reach = new Set(files.filter(({ path }) => path === entry.file || !entries.has(path)));
  for (const { bytes } of reach) {
    for (const other of files) {
      if (!reach.has(other) && bytes.includes(`/${posix.parse(other.path).name}`)) reach.add(other);
    }
  }
  return [...reach];
}
