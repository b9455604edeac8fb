// Which project this is, whatever its folder is called today. Nothing here writes.
import { createHash } from "node:crypto";
import { lstatSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { contains, projectAt, realPath, type Scope, type Workspace } from "../workspace.js";
import { isPresent, isSameEntry } from "../writer/disk.js";
import {
  type CheckoutRecord,
  localDirIn,
  markerPath,
  readId,
  readRecord,
  sparePath,
} from "./records.js";

/** One working copy of a project, or the user's scope. */
export interface Checkout {
  /** Names it among the user's files. */
  key: string;
  /** For files that git ignores and that move with the project. */
  localDir: string;
  /** It was copied from another, whose key and backups it reads until its first write. */
  isCopy: boolean;
  /** It lies where a project lay that has moved away, and has no key until its first write. */
  isNewcomer: boolean;
  /** Where a path that was stored before the project moved lies now. */
  rebase(path: string): string;
  /** Like `rebase`, for a record that all projects share: a project at the old place keeps its paths. */
  rebaseShared(path: string): string;
}

/** What the user's folder keeps for each checkout. A copy of a project gets its own of each. */
export const KEPT = ["backups", "snapshots"] as const;

export interface CheckoutIdentity {
  id: string;
  record: CheckoutRecord;
  isCopy: boolean;
}

/** An install asks once for each skill. */
const remembered = new WeakMap<Scope, { stamp: string; identity: CheckoutIdentity }>();

export function checkoutOf(workspace: Workspace, scope: Scope): Checkout {
  const identity = scope.kind === "project" ? recall(workspace, scope) : null;
  const known = identity ? [identity.record.root, ...identity.record.formerRoots] : [];
  // One root may lie inside another, and then the nearer is meant.
  const roots = [scope.root, ...known].sort((left, right) => right.length - left.length);
  const rebaseFrom = (path: string, applies: (root: string) => boolean): string => {
    const root = roots.find((it) => contains(it, path));
    return root !== undefined && applies(root)
      ? relocated(workspace, path, root, scope.root)
      : path;
  };
  return {
    key: identity?.record.key ?? firstKey(workspace, scope),
    localDir: localDirIn(scope.stateDir),
    isCopy: identity?.isCopy ?? false,
    isNewcomer: !identity && isKeyByPathTaken(workspace, scope),
    rebase: (path) => rebaseFrom(path, () => true),
    rebaseShared: (path) => rebaseFrom(path, (root) => !holdsAnother(root, scope)),
  };
}

/** The checkout's own folder of that kind, below the user's. */
export function keptFolder(
  workspace: Workspace,
  scope: Scope,
  kind: (typeof KEPT)[number],
): string {
  return join(workspace.user.stateDir, kind, checkoutOf(workspace, scope).key);
}

/** The key by path: that of the first project ever seen at this place. */
export function scopeKey(scope: Scope): string {
  if (scope.kind === "user") return "user";
  const readable = basename(scope.root).replace(/[^\w-]/g, "");
  return `${readable.slice(0, 32)}-${shortHash(scope.root)}`;
}

export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

export function relocated({ user }: Workspace, path: string, from: string, to: string): string {
  const isInStateFolder = contains(user.stateDir, path) && contains(from, user.stateDir);
  if (from === to || !contains(from, path) || isInStateFolder) return path;
  return join(to, relative(from, path));
}

/** Null for a project that has never been claimed here. */
export function identify(workspace: Workspace, scope: Scope): CheckoutIdentity | null {
  const id = readId(markerPath(scope.stateDir));
  const record = readRecord(workspace, id);
  if (id && record) return { id, record, isCopy: liesElsewhere(id, record, scope) };

  const spareId = readId(sparePath(workspace, scopeKey(scope)));
  const spare = readRecord(workspace, spareId);
  if (!spareId || spare?.root !== scope.root) return null;
  return { id: spareId, record: spare, isCopy: false };
}

/** A project that lies where its record says keeps its identity until its marker is written again. */
function recall(workspace: Workspace, scope: Scope): CheckoutIdentity | null {
  const marker = markerPath(scope.stateDir);
  if (!isPresent(marker)) return identify(workspace, scope);
  const { ino, ctimeMs } = lstatSync(marker);
  const stamp = `${ino} ${ctimeMs} ${workspace.user.stateDir}`;
  const earlier = remembered.get(scope);
  if (earlier?.stamp === stamp) return earlier.identity;

  const identity = identify(workspace, scope);
  if (identity?.record.root === scope.root) remembered.set(scope, { stamp, identity });
  return identity;
}

export function isKeyByPathTaken(workspace: Workspace, scope: Scope): boolean {
  return isPresent(sparePath(workspace, scopeKey(scope)));
}

function firstKey(workspace: Workspace, scope: Scope): string {
  // A project that has moved away took the key along. Nothing is ever kept under the stand-in.
  return isKeyByPathTaken(workspace, scope) ? `${scopeKey(scope)}-unclaimed` : scopeKey(scope);
}

/** In doubt it does: taking a move for a copy only costs disk space. */
function liesElsewhere(id: string, { root }: CheckoutRecord, scope: Scope): boolean {
  if (!holdsAnother(root, scope)) return false;
  return (readId(markerPath(projectAt(root).stateDir)) ?? id) === id;
}

function holdsAnother(root: string, scope: Scope): boolean {
  if (root === scope.root) return false;
  const { stateDir } = projectAt(realPath(root));
  return isPresent(stateDir) && !isSameEntry(stateDir, scope.stateDir);
}
