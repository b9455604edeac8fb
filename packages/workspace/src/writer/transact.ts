// The one way to write: lock, settle what a crash left, stage, swap.
import { AsyncLocalStorage } from "node:async_hooks";
import { join } from "node:path";
import { type Checkout, checkoutOf, relocated, scopeKey, shortHash } from "../checkout/checkout.js";
import { claim, isClaimed } from "../checkout/claim.js";
import { realPath, type Scope, scopesOf, type Workspace } from "../workspace.js";
import { removeIfEmpty } from "./disk.js";
import {
  dropJournal,
  type Journal,
  journalPath,
  journalsFolder,
  pendingKeys,
  type Rescued,
  settleAbandoned,
  writeJournal,
} from "./journal.js";
import { withMutex } from "./mutex.js";
import { Transaction } from "./transaction.js";

export interface TransactOptions {
  /** Called once, if another process has to be waited for. */
  onWait?(): void;
  /** Called for each staging folder that could not be deleted afterwards. */
  onLeftOver?(path: string): void;
  onRescued?(rescued: Rescued): void;
}

export type Staging<T> = (transaction: Transaction) => T | Promise<T>;

/** Starts the keys of places that belong to no scope. No scope's key has this character. */
const PLACE = "@";

/** The locks that the running chain of calls holds. */
const holding = new AsyncLocalStorage<Set<string>>();

/**
 * Makes all that `stage` asks for or none of it, while nobody else changes the scope. Read what
 * the change depends on inside `stage`. Do not call this again from there: pass the transaction on.
 */
export function transact<T>(
  workspace: Workspace,
  scope: Scope,
  stage: Staging<T>,
  options: TransactOptions = {},
): Promise<T> {
  return locked(lockOf(scope), options, () => {
    const found = checkoutOf(workspace, scope);
    for (const rescued of settleScope(workspace, scope, found)) options.onRescued?.(rescued);

    // A project that is new to us is claimed by its first write, so a refusal leaves nothing in it.
    const keepsKey = found.key === scopeKey(scope) && !found.isCopy;
    let claimed = keepsKey ? null : claim(workspace, scope);
    const path = journalPath(workspace, (claimed ?? found).key);
    const record = (journal: Journal): void => {
      claimed ??= claim(workspace, scope);
      writeJournal(path, { ...journal, root: scope.root });
    };
    const stagingPlaces = [found.localDir, checkoutOf(workspace, workspace.user).localDir];
    return run(new Transaction({ stagingPlaces, record }), path, stage, options);
  });
}

/** Like `transact`, for a place that belongs to no scope, such as the folder of an export. */
export function transactAt<T>(
  workspace: Workspace,
  place: string,
  stage: Staging<T>,
  options: TransactOptions = {},
): Promise<T> {
  return transactByKey(workspace, PLACE + shortHash(realPath(place)), stage, options);
}

/**
 * For callers with no workspace, or that cannot wait. An error undoes everything, but there is no
 * lock and no journal: only a change of one step is safe against a crash.
 */
export function transactSync<T>(stage: (transaction: Transaction) => T): T {
  const transaction = new Transaction({ stagingPlaces: [], record: () => {} });
  try {
    const result = stage(transaction);
    transaction.commit();
    return result;
  } finally {
    transaction.end();
  }
}

/** Finishes or undoes interrupted changes, so that what each touched is all old or all new. */
export async function recover(
  workspace: Workspace,
  scopes = scopesOf(workspace),
  options: TransactOptions = {},
): Promise<void> {
  const pending = pendingKeys(workspace);
  for (const scope of pending.size > 0 ? scopes : []) {
    if (isHeld(lockOf(scope)) || !wasInterrupted(workspace, checkoutOf(workspace, scope))) continue;
    await transact(workspace, scope, () => {}, options);
  }
  for (const key of pending) {
    if (!key.startsWith(PLACE) || isHeld(placeLockOf(workspace, key))) continue;
    await transactByKey(workspace, key, () => {}, options);
  }
  removeIfEmpty(journalsFolder(workspace));
}

/** The checkout, with an identity that follows it from now on. For writers that need no transaction. */
export async function claimCheckout(workspace: Workspace, scope: Scope): Promise<Checkout> {
  if (isClaimed(workspace, scope)) return checkoutOf(workspace, scope);
  const claimNow = (): Checkout => claim(workspace, scope);
  return isHeld(lockOf(scope)) ? claimNow() : transact(workspace, scope, claimNow);
}

function transactByKey<T>(
  workspace: Workspace,
  key: string,
  stage: Staging<T>,
  options: TransactOptions,
): Promise<T> {
  return locked(placeLockOf(workspace, key), options, () => {
    for (const rescued of settleAbandoned(workspace, key)) options.onRescued?.(rescued);
    const path = journalPath(workspace, key);
    const transaction = new Transaction({
      stagingPlaces: [checkoutOf(workspace, workspace.user).localDir],
      record: (journal) => writeJournal(path, journal),
    });
    return run(transaction, path, stage, options);
  });
}

async function run<T>(
  transaction: Transaction,
  journal: string,
  stage: Staging<T>,
  { onLeftOver }: TransactOptions,
): Promise<T> {
  try {
    const result = await stage(transaction);
    transaction.commit();
    return result;
  } finally {
    const leftOver = transaction.end();
    dropJournal(journal);
    for (const path of leftOver) onLeftOver?.(path);
  }
}

function settleScope(workspace: Workspace, scope: Scope, checkout: Checkout): Rescued[] {
  if (!wasInterrupted(workspace, checkout)) return [];
  const locate = (path: string, { root }: Journal): string =>
    root === undefined ? checkout.rebase(path) : relocated(workspace, path, root, scope.root);
  return settleAbandoned(workspace, checkout.key, locate);
}

/** A copy must leave the journal alone: it is the original's, whose writer may be at work. */
function wasInterrupted(workspace: Workspace, { key, isCopy }: Checkout): boolean {
  return !isCopy && pendingKeys(workspace).has(key);
}

async function locked<T>(
  lock: string,
  { onWait }: TransactOptions,
  work: () => Promise<T>,
): Promise<T> {
  if (isHeld(lock)) {
    throw new Error(`A transaction was begun inside another that holds ${lock}. Pass that one on.`);
  }
  const held = new Set(holding.getStore()).add(lock);
  try {
    return await withMutex(lock, () => holding.run(held, work), { onWait });
  } finally {
    // Timers that were set meanwhile still see this set.
    held.clear();
  }
}

function isHeld(lock: string): boolean {
  return holding.getStore()?.has(lock) ?? false;
}

function lockOf({ stateDir }: Scope): string {
  return join(stateDir, "lock.mutex");
}

function placeLockOf({ user }: Workspace, key: string): string {
  return join(user.stateDir, "local", `${key}.mutex`);
}
