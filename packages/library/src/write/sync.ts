import { existsSync, statSync } from "node:fs";
import { listOwnSkills } from "@skillberth/discover";
import { compareText, SkillberthError } from "@skillberth/schema";
import { type Scope, scopesOf } from "@skillberth/workspace";
import { dropRows, type IndexChanges } from "../catalogue/indexer.js";
import { readCatalogue } from "../catalogue/read.js";
import type { Shelf } from "../shelf.js";
import type { Skill } from "../skill.js";
import { type AnnotateResult, writeToHeader } from "./annotate.js";
import { Annotations } from "./annotations.js";
import { listArchive } from "./archive.js";
import { exclusively } from "./shared.js";
import {
  dropSnapshot,
  listSnapshots,
  restoreSnapshot,
  type Snapshot,
  takeSnapshots,
} from "./snapshots.js";

export interface SyncOptions {
  /** Bring deleted own skills back: those named, or all. */
  restore?: readonly string[] | true;
  /** Drop the snapshots of these deleted skills, so that they are no longer reported. */
  forget?: readonly string[];
  /** Which side wins where a skill's file and a waiting change have both changed. */
  prefer?: "file" | "index";
}

export interface DeletedSkill {
  name: string;
  entry: string;
  /** When its snapshot was taken. */
  takenAt: string;
  status: "missing" | "restored" | "forgotten";
  /** Why it could not be restored. */
  error: SkillberthError | null;
}

export interface SyncResult extends IndexChanges {
  skills: number;
  /** Changes that were waiting for a header, with what became of each. */
  headers: AnnotateResult[];
  deleted: DeletedSkill[];
  /** How many own skills got a new snapshot. */
  snapshots: number;
}

/** Files to the index, waiting changes to the files, and a snapshot of every own skill. */
export function syncLibrary(shelf: Shelf, options: SyncOptions): Promise<SyncResult> {
  return exclusively(shelf, async () => {
    const before = await readCatalogue(shelf);
    const deleted = settleDeleted(shelf, options);
    const headers = writeWaiting(shelf, before.skills, options);
    const touched = headers.length > 0 || deleted.some(({ status }) => status === "restored");
    const { skills } = touched ? await readCatalogue(shelf) : before;

    const { added, updated, removed } = before.changes;
    const snapshots = takeSnapshots(
      shelf,
      skills.filter(({ distribution }) => distribution === "own"),
    );
    const orphans = dropVanishedRoots(shelf);
    return {
      skills: skills.length,
      added,
      updated,
      removed: [...removed, ...orphans],
      headers,
      deleted,
      snapshots,
    };
  });
}

function settleDeleted(shelf: Shelf, { restore = [], forget = [] }: SyncOptions): DeletedSkill[] {
  const gone = scopesOf(shelf.workspace).flatMap((scope) =>
    deletedIn(shelf, scope).map((snapshot) => ({ scope, snapshot })),
  );
  const unknown = [...(restore === true ? [] : restore), ...forget].find(
    (name) => !gone.some(({ snapshot }) => snapshot.name === name),
  );
  if (unknown !== undefined) {
    throw new SkillberthError({
      kind: "usage",
      code: "snapshot-missing",
      message: `There is no snapshot of a deleted skill called "${unknown}".`,
      hint: "`skillberth sync` lists deleted skills; `skillberth restore` lists archived ones.",
    });
  }

  return gone.map(({ scope, snapshot }): DeletedSkill => {
    const { name, entry, takenAt } = snapshot;
    const skill = { name, entry, takenAt, error: null };
    if (forget.includes(name)) {
      dropSnapshot(shelf, scope, entry);
      return { ...skill, status: "forgotten" };
    }
    if (restore !== true && !restore.includes(name)) return { ...skill, status: "missing" };
    try {
      restoreSnapshot(shelf, scope, snapshot);
      return { ...skill, status: "restored" };
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      return { ...skill, status: "missing", error };
    }
  });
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

function writeWaiting(
  shelf: Shelf,
  skills: readonly Skill[],
  { prefer }: SyncOptions,
): AnnotateResult[] {
  const annotations = new Annotations(shelf.workspace);
  const results = skills.flatMap((skill) => {
    const waiting = annotations.entries.get(skill.entry);
    if (waiting?.seen === undefined || skill.distribution !== "own") return [];
    const result = writeToHeader(
      shelf,
      skill,
      prefer === "index" ? { ...waiting, seen: skill.hash } : waiting,
    );
    const dropped = result.status === "conflict" && prefer === "file";
    if (result.status === "written" || dropped) annotations.entries.delete(skill.entry);
    return dropped ? { ...result, status: "dropped" as const } : result;
  });
  if (results.length > 0 && !shelf.dryRun) annotations.save();
  return results;
}

/** Rows of folders that are gone, which no reading visits any more. Returns their entry files. */
function dropVanishedRoots({ store }: Shelf): string[] {
  return store.use((database) => {
    if (!database) return [];
    const roots = database.value<string[]>("SELECT json_group_array(DISTINCT root) FROM skills");
    const rows = database.value<[number, string][]>(
      "SELECT json_group_array(json_array(id, path)) FROM skills WHERE root IN (SELECT value FROM json_each(?))",
      JSON.stringify(roots.filter((root) => !existsSync(root))),
    );
    if (rows.length > 0)
      dropRows(
        database,
        rows.map(([id]) => id),
      );
    return rows.map(([, path]) => path);
  });
}
