// The pruning rule: a stored tree is deleted once it is 30 days old and no project that this
// machine knows names its digest. Holders' links are never touched, nor any ordinary folder.
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type DocumentFormat, decodeText, SkillberthError, systemCode } from "@skillberth/schema";
import { checkoutOf } from "../checkout/checkout.js";
import { knownRoots, localDirIn } from "../checkout/records.js";
import { projectAt, type Scope, type Workspace } from "../workspace.js";
import { discard, isPresent, namesIn, replaceFile } from "../writer/disk.js";
import type { Transaction } from "../writer/transaction.js";
import { digestOfFile, storedDigests, storeFolder } from "./store.js";

const DAY_MS = 24 * 60 * 60_000;
const GRACE_MS = 30 * DAY_MS;

/** The committed files that name bytes which someone may want to merge or compare with. */
const NAMING = ["lock.json", "reviews.json"];
/** A review's file is named after the start of its digest. There may be too many to read. */
const RECORD_NAME = /-([0-9a-f]{12})-(?:revoked-)?[0-9a-f]{12}\.json$/;

export const IN_USE_FORMAT: DocumentFormat<{ formatVersion: 1; digests: string[] }> = {
  name: "in-use",
  version: 1,
};

/**
 * Notes what a scope names now and is about to, for when its own files are out of reach: it may
 * have moved, or lie on a disk that is not mounted.
 */
export function noteInUse(
  transaction: Transaction,
  workspace: Workspace,
  scope: Scope,
  coming: Iterable<string>,
): void {
  const digests = [...new Set([...namedBy(workspace, scope), ...coming])].sort();
  const path = join(cacheOf(workspace), "in-use", `${checkoutOf(workspace, scope).key}.json`);
  transaction.writeDocument(IN_USE_FORMAT, path, { formatVersion: 1, digests });
}

/** Applies the rule, at most once a day. Whatever cannot be read makes it delete nothing. */
export function pruneStore(workspace: Workspace): void {
  const stamp = join(cacheOf(workspace), "pruned");
  try {
    if (ageOf(workspace, stamp) < DAY_MS) return;
    replaceFile(stamp, "", { durable: false });
    const folder = storeFolder(workspace);
    const old = namesIn(folder).filter((name) => ageOf(workspace, join(folder, name)) > GRACE_MS);
    const inUse = new Set(old.length > 0 ? digestsInUse(workspace) : []);
    for (const name of old) {
      const digest = digestOfFile(name);
      if (digest === null || !inUse.has(digest)) discard(join(folder, name));
    }
  } catch (error) {
    if (!systemCode(error) && !(error instanceof SkillberthError)) throw error;
  }
}

function digestsInUse(workspace: Workspace): string[] {
  const scopes = [workspace.user, ...knownRoots(workspace).map(projectAt)];
  // The first release listed each project's installed digests in `placed`.
  const noted = ["in-use", "placed"].map((name) => join(cacheOf(workspace), name));
  return [...scopes.flatMap((scope) => namedBy(workspace, scope)), ...noted.flatMap(digestsIn)];
}

function namedBy(workspace: Workspace, { stateDir }: Scope): string[] {
  const committed = NAMING.map((name) => join(stateDir, name));
  // The receipt of what was placed is among these.
  const localDir = localDirIn(stateDir);
  const local = namesIn(localDir).filter((name) => name.endsWith(".json"));
  const files = [...committed, ...local.map((name) => join(localDir, name))];
  return [...files.flatMap(digestsIn), ...reviewedIn(workspace, join(stateDir, "reviews"))];
}

/** Of those that the store holds. */
function reviewedIn(workspace: Workspace, folder: string): string[] {
  const starts = new Set<string>();
  const unlabelled = namesIn(folder).filter((name) => {
    const start = RECORD_NAME.exec(name)?.[1];
    if (start) starts.add(start);
    return !start;
  });
  const stored = starts.size > 0 ? storedDigests(storeFolder(workspace)) : [];
  return [
    ...stored.filter((digest) => starts.has(digest.slice(7, 19))),
    ...unlabelled.flatMap((name) => digestsIn(join(folder, name))),
  ];
}

/** Searched as text, so that a file with conflict markers, or of a later release, still counts. */
function digestsIn(path: string): string[] {
  if (!isPresent(path)) return [];
  if (lstatSync(path).isDirectory()) {
    return namesIn(path).flatMap((name) => digestsIn(join(path, name)));
  }
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  return decodeText(readFileSync(path)).text.match(/sha256:[0-9a-f]{64}/g) ?? [];
}

function ageOf({ now }: Workspace, path: string): number {
  return now().getTime() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
}

function cacheOf({ user }: Workspace): string {
  return join(user.stateDir, "cache");
}
