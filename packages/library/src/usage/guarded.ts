// Folds the guard's log into the counts. How far each day's file has been read is kept with the
// counts, in one transaction, so that no line is counted twice or lost.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { callHash, dropIfOld, type GuardEvent, logFiles, readLog } from "@skillberth/guard";
import type { Shelf } from "../shelf.js";
import type { Database } from "../store/database.js";
import { followProject } from "../store/follow.js";
import { addLoad } from "./counts.js";

const MINUTE_MS = 60_000;

export function foldGuardLog(database: Database, { workspace, store, warn }: Shelf): void {
  for (const file of logFiles(workspace)) {
    const key = `guard ${basename(file)}`;
    const folded = (): number =>
      database.value("SELECT coalesce(max(value + 0), 0) FROM meta WHERE key = ?", key);

    if (folded() !== statSync(file, { throwIfNoEntry: false })?.size) {
      database.transaction(() => {
        const { events, damaged, end } = readLog(file, folded());
        for (const event of events) countOnce(database, event);
        database.run("REPLACE INTO meta VALUES (?, ?)", key, String(end));
        if (damaged > 0)
          warn(`${damaged} of the lines in ${file} cannot be read, and are not counted.`);
      });
      followProject(database, workspace);
    }
    if (store.durable && dropIfOld(file, workspace.now())) {
      database.run("DELETE FROM meta WHERE key = ?", key);
    }
  }
}

/** Whether the guard saw the use that a transcript tells of. Not every kind has an id in both. */
export function wasGuarded(
  database: Database,
  { agent, name, id, at }: { agent: string; name: string; id: string; at: Date },
): boolean {
  const moments = [-1, 0, 1].map((minutes) => at.getTime() + minutes * MINUTE_MS);
  const marks = [callMark(id, name), ...moments.map((moment) => minuteMark(agent, name, moment))];
  const sql = "SELECT count(*) FROM imported WHERE event IN (?, ?, ?, ?)";
  return database.value<number>(sql, ...marks) > 0;
}

function countOnce(database: Database, event: GuardEvent): void {
  const { outcome, agent, name, project, time, call } = event;
  const mark = (hash: string): boolean =>
    database.run("INSERT OR IGNORE INTO imported VALUES (?)", hash).changes > 0;
  // Refusals too: in a transcript, a command that was refused looks like one that ran.
  mark(minuteMark(agent, name, Date.parse(time)));
  // The project's hook and the user's may both have seen it.
  const isNew = outcome === "used" && (call === null || mark(callMark(call, name)));
  if (isNew) addLoad(database, { project: project ?? "", name, time, agent });
}

function callMark(call: string, name: string): string {
  return callHash(call, name);
}

function minuteMark(agent: string, name: string, moment: number): string {
  return callHash(agent, `${name} ${Math.floor(moment / MINUTE_MS)}`);
}
