import { join } from "node:path";
import { type SkillFile, writeFiles } from "@skillberth/bundle";
import { isPresent, type Transaction, transactSync } from "@skillberth/workspace";
import { alreadyExists } from "./failures.js";

/** New files, worked out but not yet written. */
export interface FilePlan {
  /** What the files' paths are relative to. */
  folder: string;
  files: readonly SkillFile[];
}

export function refuseExisting(paths: readonly string[]): void {
  const taken = paths.filter(isPresent);
  if (taken.length === 0) return;
  throw alreadyExists(
    `${taken.join(", ")} already ${taken.length === 1 ? "exists" : "exist"}.`,
    "Choose another name or place, or move that away. Nothing was written.",
  );
}

/** Writes a plan. It replaces nothing, and a new folder appears whole or not at all. */
export function createFiles(plan: FilePlan): void {
  transactSync((transaction) => stageFiles(transaction, plan));
}

/** @deprecated Use `createFiles`. */
export const applyPlan: typeof createFiles = createFiles;

/** `createFiles` as part of a transaction, which may have `vacated` some of the plan's paths. */
export function stageFiles(
  transaction: Transaction,
  { folder, files }: FilePlan,
  vacated: ReadonlySet<string> = new Set(),
): void {
  if (!isPresent(folder)) {
    transaction.addFolder(folder, (staged) => writeFiles(files, staged));
    return;
  }
  const isFree = (path: string): boolean => vacated.has(path) || !isPresent(join(folder, path));
  refuseExisting(files.flatMap(({ path }) => (isFree(path) ? [] : join(folder, path))));

  const staged = transaction.scratchNear(folder);
  writeFiles(files, staged);
  const topmost = new Set(files.flatMap(({ path }) => stepsTo(path).find(isFree) ?? []));
  for (const path of topmost) transaction.move(join(staged, path), join(folder, path));
}

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
function stepsTo(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, index) => parts.slice(0, index + 1).join("/"));
}
