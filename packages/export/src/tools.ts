import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import {
  below,
  createFile,
  createTree,
  type FileSource,
  folderSource,
  omissionReason,
  readTree,
  resolvePath,
  type SkillFile,
  type SkillTree,
} from "@skillberth/bundle";
import { OwnFolders } from "@skillberth/discover";
import {
  advise,
  closestMatch,
  compareText,
  decodeText,
  next,
  SkillberthError,
} from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";

/** A file or folder in `tools/`, which export copies into the skills that need it. */
export interface GeneralTool {
  /** The file's name without its extension, or the folder's name. */
  name: string;
  path: string;
  version: string | null;
  /** Paths are relative to `tools/`, as they are in a skill's own `tools/`. */
  tree: SkillTree;
}

const VERSION =
  /^[\s#/*"'-]*(?:@version|__version__"?\s*=|version"?\s*[:=])\s*["']?v?(\d[\w.+-]*)/im;
const HEAD_BYTES = 4096;

/** The version that a tool states near its top: `@version 1.2.0`, `__version__ = "1.2.0"`. */
export function toolVersion(bytes: Uint8Array): string | null {
  return VERSION.exec(decodeText(bytes.subarray(0, HEAD_BYTES)).text)?.[1] ?? null;
}

/** The version of a tool of several files: its package's, else the first that any file states. */
export function versionAmong(files: readonly Pick<SkillFile, "path" | "bytes">[]): string | null {
  const describes = files.filter(({ path }) => /(^|\/)(package\.json|pyproject\.toml)$/.test(path));
  return [...describes, ...files].map(({ bytes }) => toolVersion(bytes)).find(Boolean) ?? null;
}

/** The entries of a folder that a dependency's name stands for, with or without an extension. */
export function entriesNamed(source: FileSource, folder: string, name: string): string[] {
  const parent = resolvePath(source, below(folder, posix.dirname(name)));
  if (name.split("/").includes("..") || !("kind" in parent) || parent.kind !== "folder") return [];
  const wanted = posix.basename(name);
  return source
    .list(parent.path)
    .filter(
      (entry) =>
        entry.name === wanted || (entry.kind !== "folder" && stemOf(entry.name) === wanted),
    )
    .map((entry) => posix.join(folder, posix.dirname(name), entry.name))
    .sort(compareText);
}

export function listTools(toolsDir: string): GeneralTool[] {
  if (!existsSync(toolsDir)) return [];
  const names = folderSource(toolsDir)
    .list("")
    .filter(
      ({ name }) => !omissionReason(name) && !/^[._]|^readme\b|^package(-lock)?\.json$/i.test(name),
    )
    .map(({ name, kind }) => (kind === "folder" ? name : stemOf(name)));
  return [...new Set(names)].sort(compareText).flatMap((name) => readTool(toolsDir, name) ?? []);
}

/** Null when `tools/` has nothing of that name. */
export function readTool(toolsDir: string, name: string): GeneralTool | null {
  if (!existsSync(toolsDir)) return null;
  const source = folderSource(toolsDir);
  const entries = entriesNamed(source, "", name);
  const files = entries.flatMap((entry) => {
    const found = resolvePath(source, entry);
    if ("problem" in found || found.kind === "special") return [];
    if (found.kind === "file") {
      return createFile(entry, source.read(found.path), source.facts(found.path).executable);
    }
    return readTree(source, found.path).files.map((file) => ({
      ...file,
      path: below(entry, file.path),
    }));
  });
  const [first] = entries;
  if (first === undefined || files.length === 0) return null;
  return {
    name: files.some(({ path }) => path === first) ? stemOf(first) : first,
    path: join(toolsDir, first),
    version: versionAmong(files),
    tree: createTree(files),
  };
}

function stemOf(name: string): string {
  return name.slice(0, name.length - posix.extname(name).length);
}

/** The tool of that name, or a usage error that names the nearest. */
export function requireTool(scope: Scope, name: string): GeneralTool {
  const folders = new OwnFolders(scope).tools;
  const [tool] = folders.flatMap((folder) => readTool(folder, name) ?? []);
  if (tool) return tool;
  const near = closestMatch(
    name,
    folders.flatMap(listTools).map((other) => other.name),
  );
  throw new SkillberthError({
    kind: "usage",
    code: "tool-not-found",
    message: `There is no tool called "${name}" in ${folders.join(" or ")}.`,
    hint: near
      ? `Did you mean ${near}?`
      : advise`Make one with ${next("create", { type: "tool" })}.`,
  });
}
