import type { Scope, Workspace } from "../workspace.js";
import { transact } from "./transact.js";
import type { Transaction } from "./transaction.js";

/** Decides a change, and stages it unless it is given null. */
export type Previewable<T> = (transaction: Transaction | null) => T | Promise<T>;

/** `transact`, or on a dry run the same decisions with no lock and no transaction. */
export async function transactOrPreview<T>(
  { workspace, dryRun }: { workspace: Workspace; dryRun?: boolean },
  scope: Scope,
  stage: Previewable<T>,
): Promise<T> {
  return dryRun ? stage(null) : transact(workspace, scope, stage);
}
