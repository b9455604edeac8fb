import { join } from "node:path";
import type { DocumentFormat } from "@skillberth/schema";
import {
  type Scope,
  type Transaction,
  transact,
  transactSync,
  type Workspace,
} from "@skillberth/workspace";
import { fileNameOf, SOURCES } from "../policy/formats.js";
import { locate } from "../policy/places.js";
import { refuseLookalikes } from "../stored/folder.js";
import { readSources } from "../stored/sources.js";

export interface EditOptions {
  /** Works out the result, and writes nothing. */
  dryRun?: boolean;
}

export interface FileToWrite {
  path: string;
  text: string;
}

export interface Edit<Result> {
  files: FileToWrite[];
  result: Result;
}

export function policyFile(scope: Scope, format: DocumentFormat<unknown>): string {
  return join(scope.stateDir, fileNameOf(format));
}

/** Writes the files that `plan` gives. With a workspace, it takes turns with every other writer. */
export async function editPolicy<Result>(
  scope: Scope,
  { workspace, dryRun }: EditOptions & { workspace?: Workspace },
  plan: () => Edit<Result>,
): Promise<Result> {
  if (workspace) refuseLookalikes(scope.stateDir, (path) => isNamedBy(scope, path, workspace));
  const stage = (transaction: Transaction): Result => {
    const { files, result } = plan();
    for (const { path, text } of files) transaction.writeFile(path, text);
    return result;
  };
  if (dryRun) return plan().result;
  return workspace ? transact(workspace, scope, stage) : transactSync(stage);
}

/** Takes the items that pass `test` out of `list`, and returns them. */
export function extract<Item>(list: Item[], test: (item: Item) => boolean): Item[] {
  const taken: Item[] = [];
  for (const item of list.splice(0)) (test(item) ? taken : list).push(item);
  return taken;
}

function isNamedBy(scope: Scope, path: string, workspace: Workspace): boolean {
  const file = policyFile(scope, SOURCES);
  const { importBlacklists = [], importReviews = [], extends: parent = [] } = readSources(file);
  const cite = { layer: scope.kind, file, at: "an import" };
  return [importBlacklists, importReviews, parent]
    .flat()
    .some((text) => locate(text, scope.libraryRoot, workspace, cite) === path);
}
