// Writes down who a checkout is. The marker comes last, so an interrupted claim is simply made again.
import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { unsafe } from "@skillberth/schema";
import { readIfPresent, writeAtomically, writeDocument } from "../files.js";
import type { Scope, Workspace } from "../workspace.js";
import { copy, isPresent, namesIn } from "../writer/disk.js";
import {
  type Checkout,
  type CheckoutIdentity,
  checkoutOf,
  identify,
  isKeyByPathTaken,
  KEPT,
  scopeKey,
} from "./checkout.js";
import {
  localDirIn,
  MARKER,
  markerPath,
  RECORD,
  readId,
  recordPath,
  sparePath,
} from "./records.js";

const IGNORE_ALL = "*\n";

export function isClaimed(workspace: Workspace, scope: Scope): boolean {
  const localDir = localDirIn(scope.stateDir);
  refuseLinks(localDir);
  if (!isIgnored(localDir)) return false;
  if (scope.kind === "user") return true;
  const identity = identify(workspace, scope);
  if (identity?.record.root !== scope.root) return false;
  return markersOf(workspace, scope).every((marker) => readId(marker) === identity.id);
}

/** Call it only with the scope's lock held. */
export function claim(workspace: Workspace, scope: Scope): Checkout {
  if (isClaimed(workspace, scope)) return checkoutOf(workspace, scope);
  const localDir = localDirIn(scope.stateDir);
  mkdirSync(localDir, { recursive: true });
  if (!isIgnored(localDir)) writeAtomically(join(localDir, ".gitignore"), IGNORE_ALL);

  if (scope.kind === "project") {
    const { id, record } = nextIdentity(workspace, scope);
    writeDocument(RECORD, recordPath(workspace, id), record);
    for (const marker of markersOf(workspace, scope)) {
      writeDocument(MARKER, marker, { formatVersion: 1, id });
    }
  }
  return checkoutOf(workspace, scope);
}

function nextIdentity(workspace: Workspace, scope: Scope): Omit<CheckoutIdentity, "isCopy"> {
  const { root } = scope;
  const known = identify(workspace, scope);
  const newId = randomBytes(16).toString("hex");
  const newKey = `${scopeKey(scope)}-${newId.slice(0, 6)}`;
  if (!known) {
    // A container and its host may share a project and not a home folder. One id serves both.
    const id = readId(markerPath(scope.stateDir)) ?? newId;
    const key = isKeyByPathTaken(workspace, scope) ? newKey : scopeKey(scope);
    return { id, record: { formatVersion: 1, key, root, formerRoots: [] } };
  }

  const formerRoots = [...known.record.formerRoots, known.record.root].filter((it) => it !== root);
  const record = { ...known.record, root, formerRoots };
  if (!known.isCopy) return { id: known.id, record };
  for (const kind of KEPT) {
    const folder = join(workspace.user.stateDir, kind);
    if (isPresent(join(folder, record.key))) copy(join(folder, record.key), join(folder, newKey));
  }
  return { id: newId, record: { ...record, key: newKey } };
}

function markersOf(workspace: Workspace, scope: Scope): string[] {
  return [sparePath(workspace, scopeKey(scope)), markerPath(scope.stateDir)];
}

function isIgnored(localDir: string): boolean {
  return readIfPresent(join(localDir, ".gitignore"))?.toString() === IGNORE_ALL;
}

/** A cloned repository could hold such a link, to have our files written somewhere else. */
function refuseLinks(localDir: string): void {
  if (!isPresent(localDir)) return;
  const paths = [localDir, ...namesIn(localDir).map((name) => join(localDir, name))];
  const link = paths.find((it) => lstatSync(it, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link === undefined) return;
  const message = `${link} is a symbolic link, where Skillberth keeps files of its own.`;
  throw unsafe("path-unsafe", message, "Remove it.");
}
