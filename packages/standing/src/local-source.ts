// A source that is a folder on this machine needs no record of having been seen: it can be
// looked at now. So a clone that commits its installed folders knows them without an install.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import { expected, type Limits } from "@skillberth/schema";
import type { Origin, Workspace } from "@skillberth/workspace";
import { readFound } from "./found.js";
import type { LockEntry } from "./lock/entry.js";
import { folderOf } from "./origins.js";
import type { Ownership } from "./ownership.js";

export interface LocalSource {
  origin: Origin;
  own: Ownership;
  /** What an install would take from it now. Null when that cannot be had. */
  tree: SkillTree | null;
  /** Its folder, and each file that was gathered from outside. */
  paths: string[];
}

/** Without the `entry` that it was installed by, the folder is read as it lies. */
export async function readLocalSource(
  { workspace, limits, own }: { workspace: Workspace; limits: Limits; own: Ownership },
  origin: Origin,
  entry?: LockEntry,
): Promise<LocalSource> {
  const path = folderOf(origin);
  const unread = { origin, own, tree: null, paths: [path] };
  if (!existsSync(path)) return unread;
  try {
    const isExported = entry?.source.kind === "own" || entry?.selfContained;
    if (!isExported) return { ...unread, tree: readFound(path, limits) };
    const { exportOptionsFor, prepareExport } = await import("@skillberth/export");
    const options = exportOptionsFor(workspace, path);
    const { tree, manifest } = await prepareExport(path, options);
    const gathered = (manifest.gathered ?? []).map((file) => join(options.root, file.source));
    return { origin, own, tree, paths: [path, ...gathered] };
  } catch (error) {
    expected(error);
    return unread;
  }
}
