// `skills/_archive/` mirrors `skills/`, so a skill's place in it says where it goes back to.
// A second skill archived from one place gets ~2 after its name, a third ~3.
import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { findOwnSkill, listOwnSkills, type OwnSkill, requireOwnSkill } from "@skillberth/discover";
import { closestMatch, SkillberthError } from "@skillberth/schema";
import {
  ARCHIVE_FOLDER,
  contains,
  type Scope,
  scopeFor,
  type Workspace,
} from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { exclusively, findWritable, type ScopeOption, scopesFor } from "./shared.js";
import { dropSnapshot, subjectOf, takeSnapshots } from "./snapshots.js";

/** A skill's folder or file, and where it went or would go. */
export interface Move {
  name: string;
  scope: Scope["kind"];
  from: string;
  to: string;
}

const COPY_NUMBER = /~(\d+)(?=(?:\.md)?$)/;

export function archiveSkill(shelf: Shelf, name: string, options: ScopeOption): Promise<Move> {
  return exclusively(shelf, async () => {
    const { workspace } = shelf;
    const skill =
      (await findWritable(shelf, name, options)) ??
      requireOwnSkill(workspace, name, scopesFor(workspace, options));
    const { path, flat, scope } = skill;
    const stem = join(archiveOf(scope), relative(scope.skillsDir, flat ? path.slice(0, -3) : path));
    const numbered = (copy: number): string =>
      `${stem}${copy > 1 ? `~${copy}` : ""}${flat ? ".md" : ""}`;

    // After the highest number, not in the first gap, so that the highest is always the latest.
    const taken = archivedIn(scope).filter(
      (old) => old.path.replace(COPY_NUMBER, "") === numbered(1),
    );
    let copy = Math.max(0, ...taken.map(copyNumber)) + 1;
    while (isOccupied(numbered(copy))) copy++;

    const inside = listOwnSkills(scope).filter((other) => contains(path, other.path));
    const result = move(shelf, {
      name: skill.name,
      scope: scope.kind,
      from: path,
      to: numbered(copy),
    });
    for (const { entry } of inside) dropSnapshot(shelf, scope, entry);
    return result;
  });
}

/** What each archived skill's restoring would do, the latest of each name first. */
export function listArchive(workspace: Workspace, options: ScopeOption): Move[] {
  return scopesFor(workspace, options).flatMap((scope) =>
    archivedIn(scope)
      .sort((left, right) => copyNumber(right) - copyNumber(left))
      .map(({ name, path }) => ({
        name: name.replace(COPY_NUMBER, ""),
        scope: scope.kind,
        from: path,
        to: join(scope.skillsDir, relative(archiveOf(scope), path).replace(COPY_NUMBER, "")),
      })),
  );
}

export function restoreSkill(shelf: Shelf, name: string, options: ScopeOption): Promise<Move> {
  return exclusively(shelf, () => {
    const { workspace } = shelf;
    const archived = listArchive(workspace, options);
    const wanted = name.normalize("NFC");
    const found =
      archived.find((old) => old.name === wanted) ??
      archived.find(({ from }) => basename(from, ".md") === wanted);
    if (!found) {
      const near = closestMatch(
        name,
        archived.map((old) => old.name),
      );
      throw new SkillberthError({
        kind: "usage",
        code: "skill-not-found",
        message: `There is no archived skill called "${name}".`,
        hint: near
          ? `Did you mean ${near}?`
          : "`skillberth restore` lists the archive; `sync --restore` brings back a deleted skill.",
      });
    }
    const scope = scopeFor(workspace, found.scope === "user");
    const occupant = isOccupied(found.to)
      ? found.to
      : findOwnSkill(workspace, found.name, [scope])?.path;
    if (occupant) {
      throw new SkillberthError({
        kind: "unsafe",
        code: "name-taken",
        message: `${found.name} was not restored, because ${occupant} is in its way.`,
        hint: "Archive or rename that one first.",
      });
    }
    move(shelf, found);
    const back = listOwnSkills(scope).filter(({ path }) => contains(found.to, path));
    takeSnapshots(shelf, back.map(subjectOf));
    return found;
  });
}

function move({ dryRun }: Shelf, planned: Move): Move {
  if (!dryRun) {
    mkdirSync(dirname(planned.to), { recursive: true });
    renameSync(planned.from, planned.to);
  }
  return planned;
}

function archiveOf({ skillsDir }: Scope): string {
  return join(skillsDir, ARCHIVE_FOLDER);
}

function archivedIn(scope: Scope): OwnSkill[] {
  return listOwnSkills({ ...scope, skillsDir: archiveOf(scope) });
}

function copyNumber({ path }: OwnSkill): number {
  return Number(COPY_NUMBER.exec(path)?.[1] ?? 1);
}

function isOccupied(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
