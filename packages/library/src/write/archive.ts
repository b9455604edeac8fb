// Each folder of own skills is mirrored in its `_archive/`, so a skill's place in it says where it goes back to.
// A second skill archived from one place gets ~2 after its name, a third ~3.
import { join, relative } from "node:path";
import {
  listArchived,
  listOwnSkills,
  type OwnFolder,
  OwnFolders,
  type OwnSkill,
  requireOwnSkill,
} from "@skillberth/discover";
import { unsafe } from "@skillberth/schema";
import {
  contains,
  isPresent,
  type Scope,
  type Transaction,
  transactOrPreview,
  type Workspace,
} from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { findWritable, type ScopeOption, scopeOfName, scopesFor } from "./shared.js";
import { dropSnapshots } from "./snapshots.js";

/** A skill's folder or file, and where it went or would go. */
export interface Move {
  name: string;
  scope: Scope["kind"];
  from: string;
  to: string;
}

export interface MoveOptions extends ScopeOption {
  /** @internal Stages what has to happen together with the move, such as a line in the ledger. */
  alongside?(transaction: Transaction, move: Move): void;
}

const COPY_NUMBER = /~(\d+)(?=(?:\.md)?$)/;

export async function archiveSkill(
  shelf: Shelf,
  name: string,
  options: MoveOptions,
): Promise<Move> {
  const { workspace } = shelf;
  const scope = scopeOfName(workspace, name, options);
  const { move, inside } = await transactOrPreview(shelf, scope, async (transaction) => {
    const skill =
      (await findWritable(shelf, name, options)) ??
      requireOwnSkill(workspace, name, scopesFor(workspace, options));
    const move = { name: skill.name, scope: scope.kind, from: skill.path, to: freePlaceFor(skill) };
    if (transaction) {
      transaction.move(move.from, move.to);
      options.alongside?.(transaction, move);
    }
    return { move, inside: listOwnSkills(scope).filter(({ path }) => contains(skill.path, path)) };
  });
  const entries = inside.map(({ entry }) => entry);
  await dropSnapshots(shelf, scope, entries);
  return move;
}

/** What each archived skill's restoring would do, the latest of each name first. */
export function listArchive(workspace: Workspace, options: ScopeOption): Move[] {
  return scopesFor(workspace, options).flatMap((scope) => {
    const own = new OwnFolders(scope);
    return own.folders.flatMap((folder) =>
      listArchived(own, folder)
        .sort((left, right) => copyNumber(right) - copyNumber(left))
        .map(({ name, path }) => ({
          name: name.replace(COPY_NUMBER, ""),
          scope: scope.kind,
          from: path,
          to: join(folder.path, relative(own.archiveOf(folder), path).replace(COPY_NUMBER, "")),
        })),
    );
  });
}

function freePlaceFor({ path, flat, scope }: OwnSkill): string {
  const own = new OwnFolders(scope);
  const folder = own.holding(path) as OwnFolder;
  if (folder.path === path) {
    throw unsafe(
      "no-archive",
      `${path} is named by itself in config.json, so it has no folder of skills to be archived in.`,
      'Take it out of "library" there, and move or delete it yourself.',
    );
  }
  const stem = join(own.archiveOf(folder), relative(folder.path, flat ? path.slice(0, -3) : path));
  const numbered = (copy: number): string =>
    `${stem}${copy > 1 ? `~${copy}` : ""}${flat ? ".md" : ""}`;

  // After the highest number, not in the first gap, so that the highest is always the latest.
  const taken = listArchived(own, folder).filter(
    (old) => old.path.replace(COPY_NUMBER, "") === numbered(1),
  );
  let copy = Math.max(0, ...taken.map(copyNumber)) + 1;
  while (isPresent(numbered(copy))) copy++;
  return numbered(copy);
}

function copyNumber({ path }: OwnSkill): number {
  return Number(COPY_NUMBER.exec(path)?.[1] ?? 1);
}
