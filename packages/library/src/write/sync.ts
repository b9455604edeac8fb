import { existsSync } from "node:fs";
import { advise, next, SkillberthError, usage } from "@skillberth/schema";
import { dropRows, type IndexChanges } from "../catalogue/indexer.js";
import { readCatalogue } from "../catalogue/read.js";
import { markProject } from "../checkout.js";
import type { Shelf } from "../shelf.js";
import type { Skill } from "../skill.js";
import { type AnnotateResult, writeToHeader } from "./annotate.js";
import { changeAnnotations } from "./annotations.js";
import { listDeleted, undelete } from "./restore.js";
import { dropSnapshots, type Snapshot, takeSnapshots } from "./snapshots.js";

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
export async function syncLibrary(shelf: Shelf, options: SyncOptions): Promise<SyncResult> {
  if (!shelf.dryRun) await markProject(shelf.workspace);
  const before = await readCatalogue(shelf);
  const deleted = await settleDeleted(shelf, options);
  const headers = await writeWaiting(shelf, before.skills, options);
  const touched = headers.length > 0 || deleted.some(({ status }) => status === "restored");
  const { skills } = touched ? await readCatalogue(shelf) : before;

  const own = skills.filter(({ distribution }) => distribution === "own");
  const snapshots = await takeSnapshots(shelf, own);
  const { added, updated } = before.changes;
  const removed = [...before.changes.removed, ...dropVanishedRoots(shelf)];
  return { skills: skills.length, added, updated, removed, headers, deleted, snapshots };
}

async function settleDeleted(
  shelf: Shelf,
  { restore = [], forget = [] }: SyncOptions,
): Promise<DeletedSkill[]> {
  const gone = listDeleted(shelf, {});
  const unknown = [...(restore === true ? [] : restore), ...forget].find(
    (name) => !gone.some((snapshot) => snapshot.name === name),
  );
  if (unknown !== undefined) {
    throw usage(
      "snapshot-missing",
      `There is no snapshot of a deleted skill called "${unknown}".`,
      advise`See what was deleted or archived with ${next("list-archive")}.`,
    );
  }

  const settle = async (snapshot: Snapshot): Promise<DeletedSkill["status"]> => {
    if (forget.includes(snapshot.name)) {
      await dropSnapshots(shelf, snapshot.scope, [snapshot.entry]);
      return "forgotten";
    }
    if (restore !== true && !restore.includes(snapshot.name)) return "missing";
    await undelete(shelf, snapshot);
    return "restored";
  };
  const results: DeletedSkill[] = [];
  for (const snapshot of gone) {
    const { name, entry, takenAt } = snapshot;
    try {
      results.push({ name, entry, takenAt, status: await settle(snapshot), error: null });
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      results.push({ name, entry, takenAt, status: "missing", error });
    }
  }
  return results;
}

function writeWaiting(
  shelf: Shelf,
  skills: readonly Skill[],
  { prefer }: SyncOptions,
): Promise<AnnotateResult[]> {
  return changeAnnotations(shelf, async ({ entries }) => {
    const results: AnnotateResult[] = [];
    for (const skill of skills) {
      const waiting = entries.get(skill.entry);
      if (waiting?.seen === undefined || skill.distribution !== "own") continue;
      const seen = prefer === "index" ? skill.hash : waiting.seen;
      const result = await writeToHeader(shelf, skill, { ...waiting, seen });
      const dropped = result.status === "conflict" && prefer === "file";
      if (result.status === "written" || dropped) entries.delete(skill.entry);
      results.push(dropped ? { ...result, status: "dropped" } : result);
    }
    return results;
  });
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
