// An own skill comes back from the archive or, if it was deleted, from its snapshot.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entryFileOf } from "@skillberth/bundle";
import { findOwnSkill, listOwnSkills } from "@skillberth/discover";
import { stageFiles } from "@skillberth/scaffold";
import {
  type Advice,
  advise,
  closestMatch,
  compareText,
  expected,
  next,
  type SkillberthError,
  unsafe,
  usage,
} from "@skillberth/schema";
import {
  contains,
  isPresent,
  type Scope,
  scopeFor,
  transactOrPreview,
  type Workspace,
} from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { listArchive, type Move, type MoveOptions } from "./archive.js";
import { type ScopeOption, scopesFor } from "./shared.js";
import {
  listSnapshots,
  readSnapshot,
  type Snapshot,
  subjectOf,
  takeSnapshots,
} from "./snapshots.js";

/** The latest archived skill of that name, else the deleted one. It replaces nothing. */
export async function restoreSkill(
  shelf: Shelf,
  name: string,
  options: MoveOptions,
): Promise<Move> {
  const wanted = name.normalize("NFC");
  const archived = listArchive(shelf.workspace, options);
  const move =
    archived.find((old) => old.name === wanted) ??
    archived.find(({ from }) => basename(from, ".md") === wanted);
  if (move) return unarchive(shelf, move, options);

  const deleted = listDeleted(shelf, options);
  const snapshot = deleted.find((old) => old.name === wanted);
  if (snapshot) return undelete(shelf, snapshot, options);
  throw nothingCalled(name, [...archived, ...deleted], await otherWayBack(shelf, wanted, options));
}

/** The last snapshot of each deleted skill, by scope and name. */
export function listDeleted(shelf: Shelf, options: ScopeOption): Snapshot[] {
  return scopesFor(shelf.workspace, options).flatMap((scope) => deletedIn(shelf, scope));
}

/** What bringing a deleted skill back would do. */
export function moveOf({ name, scope, folder, entry }: Snapshot): Move {
  const isFlat = basename(entry).toLowerCase() !== "skill.md";
  return { name, scope: scope.kind, from: folder, to: isFlat ? entry : dirname(entry) };
}

/** Puts back the files that are missing. */
export function undelete(
  shelf: Shelf,
  snapshot: Snapshot,
  { alongside }: MoveOptions = {},
): Promise<Move> {
  return transactOrPreview(shelf, snapshot.scope, (transaction) => {
    const tree = readSnapshot(shelf.workspace, snapshot);
    const entry = entryFileOf(tree);
    const folder = dirname(snapshot.entry);
    const files = tree.files
      .map((file) => (file === entry ? { ...file, path: basename(snapshot.entry) } : file))
      .filter(({ path }) => !isPresent(join(folder, path)));
    const move = moveOf(snapshot);
    if (transaction) {
      stageFiles(transaction, { folder, files });
      alongside?.(transaction, move);
    }
    return move;
  });
}

async function unarchive(shelf: Shelf, move: Move, { alongside }: MoveOptions): Promise<Move> {
  const scope = scopeFor(shelf.workspace, move.scope === "user");
  await transactOrPreview(shelf, scope, (transaction) => {
    refuseOccupied(shelf.workspace, scope, move);
    if (!transaction) return;
    transaction.move(move.from, move.to);
    alongside?.(transaction, move);
  });
  const back = listOwnSkills(scope).filter(({ path }) => contains(move.to, path));
  await takeSnapshots(shelf, back.map(subjectOf));
  return move;
}

function refuseOccupied(workspace: Workspace, scope: Scope, { name, to }: Move): void {
  const occupant = isPresent(to) ? to : findOwnSkill(workspace, name, [scope])?.path;
  if (!occupant) return;
  throw unsafe(
    "name-taken",
    `${name} was not restored, because ${occupant} is in its way.`,
    "Retire or rename that one first.",
  );
}

async function otherWayBack(
  shelf: Shelf,
  name: string,
  options: ScopeOption,
): Promise<Advice | null> {
  const { wayBack } = await import("@skillberth/install");
  for (const scope of scopesFor(shelf.workspace, options)) {
    try {
      const way = wayBack(shelf.workspace, scope, name);
      if (way) return way;
    } catch (error) {
      shelf.warn(expected(error).message);
    }
  }
  return null;
}

function nothingCalled(
  name: string,
  known: readonly { name: string }[],
  otherWay: Advice | null,
): SkillberthError {
  const near = closestMatch(
    name,
    known.map((old) => old.name),
  );
  const guess = near && `Did you mean ${near}?`;
  return usage(
    "skill-not-found",
    `There is no archived or deleted skill called "${name}".`,
    otherWay ?? guess ?? advise`See what can be brought back with ${next("list-archive")}.`,
  );
}

/** A skill that was moved within the library, or into its archive, was not deleted. */
function deletedIn(shelf: Shelf, scope: Scope): Snapshot[] {
  const absent = listSnapshots(shelf, scope).filter(({ entry }) => !existsSync(entry));
  if (absent.length === 0) return [];
  const moved = new Set(listOwnSkills(scope).map(({ name }) => name));
  const archived = listArchive(shelf.workspace, {});
  const isArchived = ({ name, takenAt }: Snapshot): boolean =>
    archived.some(
      (old) =>
        old.name === name &&
        old.scope === scope.kind &&
        statSync(old.from).ctime >= new Date(takenAt),
    );
  // One that was moved and then deleted has a snapshot from each place; the last one counts.
  const oldestFirst = absent.sort((left, right) => compareText(left.takenAt, right.takenAt));
  return [...new Map(oldestFirst.map((snapshot) => [snapshot.name, snapshot])).values()]
    .filter((snapshot) => !moved.has(snapshot.name) && !isArchived(snapshot))
    .sort((left, right) => compareText(left.name, right.name));
}
