import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SkillFile, writeFiles } from "@skillberth/bundle";
import { alreadyExists } from "./failures.js";

/** New files, worked out but not yet written. */
export interface FilePlan {
  /** What the files' paths are relative to. */
  folder: string;
  files: readonly SkillFile[];
}

export function refuseExisting(paths: readonly string[]): void {
  const taken = paths.filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken.length === 0) return;
  throw alreadyExists(
    `${taken.join(", ")} already ${taken.length === 1 ? "exists" : "exist"}.`,
    "Choose another name or place, or move that away. Nothing was written.",
  );
}

/** Writes a plan. It replaces nothing, and a new folder appears whole or not at all. */
export function createFiles({ folder, files }: FilePlan): void {
  if (lstatSync(folder, { throwIfNoEntry: false })) {
    refuseExisting(files.map(({ path }) => join(folder, path)));
    writeFiles(files, folder);
    return;
  }
  mkdirSync(dirname(folder), { recursive: true });
  const staging = mkdtempSync(join(dirname(folder), ".skillberth-"));
  try {
    // One level down, since a temporary folder is private to its owner.
    writeFiles(files, join(staging, "new"));
    renameSync(join(staging, "new"), folder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

/** @deprecated Use `createFiles`. */
export const applyPlan: typeof createFiles = createFiles;
