import { join } from "node:path";
import { type DocumentFormat, formatDocument } from "@skillberth/schema";
import { readDocument, type Scope, withMutex, writeDocument } from "@skillberth/workspace";
import { fileNameOf } from "../policy/formats.js";

export interface EditOptions {
  /** Works out the result, and writes nothing. */
  dryRun?: boolean;
}

export function policyFile(scope: Scope, format: DocumentFormat<unknown>): string {
  return join(scope.stateDir, fileNameOf(format));
}

/** Reads, changes in place and writes one of a scope's files. Parallel writers take turns. */
export async function editDocument<T extends object, Result>(
  scope: Scope,
  format: DocumentFormat<T>,
  empty: T,
  { dryRun }: EditOptions,
  change: (document: T) => Result,
): Promise<Result> {
  const path = policyFile(scope, format);
  const edit = (): Result => {
    const document = { ...empty, ...readDocument(format, path) };
    const before = formatDocument(document);
    const result = change(document);
    if (!dryRun && formatDocument(document) !== before) writeDocument(format, path, document);
    return result;
  };
  return dryRun ? edit() : withMutex(join(scope.stateDir, ".policy-busy"), edit);
}

/** Takes the items that pass `test` out of `list`, and returns them. */
export function extract<Item>(list: Item[], test: (item: Item) => boolean): Item[] {
  const taken: Item[] = [];
  for (const item of list.splice(0)) (test(item) ? taken : list).push(item);
  return taken;
}
