import { mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { Database, DatabaseError } from "./database.js";
import { followProject } from "./follow.js";
import { migrate } from "./migrations.js";

/** Where the index is kept. Each is the way out when the one before it fails. */
type Mode = "file" | "memory" | "none";

/** The tables that cannot be rebuilt from files, with their columns. */
const HISTORY = {
  loads: ["project", "name", "day", "load_count", "last_load"],
  imported: ["event"],
  meta: ["key", "value"],
  agent_loads: ["project", "name", "agent", "load_count"],
};

/**
 * The database, whatever state it is in. It keeps SQLite's rollback journal: unlike a write-ahead
 * log, that works in a network or read-only home folder and leaves no files beside it.
 */
export class Store {
  readonly file: string;
  /** What went wrong with the file, if anything did. */
  problem: string | null = null;

  readonly #workspace: Workspace;
  readonly #warn: (message: string) => void;
  #mode: Mode;
  #database: Database | null = null;
  #inode: number | null = null;
  #rebuilt = false;

  constructor(workspace: Workspace, dryRun: boolean, warn: (message: string) => void) {
    this.file = join(workspace.user.stateDir, "library.db");
    this.#workspace = workspace;
    this.#warn = warn;
    this.#mode = dryRun ? "memory" : "file";
  }

  /** Whether what is written now will be there for the next process. */
  get durable(): boolean {
    return this.#mode === "file";
  }

  /** If the database fails, `work` runs again on a new one. It gets null where SQLite cannot run. */
  use<T>(work: (database: Database | null) => T): T {
    for (;;) {
      try {
        const result = work(this.#open());
        this.#rebuilt = false;
        return result;
      } catch (error) {
        if (!(error instanceof DatabaseError) || this.#mode === "none") throw error;
        this.#recover(error);
      }
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = null;
  }

  #open(): Database | null {
    if (this.#mode === "none") return null;
    // A server outlives its database when someone deletes or replaces the file.
    if (this.#mode === "file" && this.#inode !== this.#inodeNow()) this.close();
    if (this.#database) return this.#database;

    if (this.#mode === "file") {
      try {
        mkdirSync(dirname(this.file), { recursive: true });
      } catch (error) {
        throw new DatabaseError(error);
      }
    }
    this.#database = new Database(this.#mode === "file" ? this.file : ":memory:");
    this.#inode = this.#inodeNow();
    migrate(this.#database, this.#workspace.now());
    if (this.#mode === "memory") this.#copyHistory(this.#database);
    followProject(this.#database, this.#workspace);
    return this.#database;
  }

  #recover(error: DatabaseError): void {
    this.close();
    if (this.#mode === "memory") {
      this.#mode = "none";
      this.#report(`SQLite does not run here (${error.message}), so search reads only headers.`);
    } else if (!error.corrupt || this.#rebuilt || !this.#setAside(error)) {
      this.#mode = "memory";
      this.#report(
        `The database ${this.file} cannot be used: ${error.message}. Skills are read from their files, and loads are not counted until that is mended.`,
      );
    }
  }

  #setAside(error: DatabaseError): boolean {
    this.#rebuilt = true;
    // Another process met the same damage first, and this is already its new file.
    if (this.#inode !== this.#inodeNow()) return true;
    const aside = `${this.file}.corrupt-${this.#workspace.now().getTime()}`;
    try {
      renameSync(this.file, aside);
    } catch {
      return this.#inode !== this.#inodeNow();
    }
    this.#report(
      `The database was corrupt (${error.message}) and is now ${aside}. A new index was built; load counts start again.`,
    );
    return true;
  }

  #copyHistory(memory: Database): void {
    if (this.#inodeNow() === null) return;
    let stored: Database | undefined;
    try {
      stored = new Database(`${pathToFileURL(this.file).href}?mode=ro`);
      if (this.problem !== null) stored.exec("PRAGMA busy_timeout = 0");
      const tables = stored.value<string[]>("SELECT json_group_array(name) FROM sqlite_schema");
      for (const [table, columns] of Object.entries(HISTORY)) {
        // The file may be of an earlier version.
        if (!tables.includes(table)) continue;
        const rows = stored.value(`SELECT json_group_array(json_array(${columns})) FROM ${table}`);
        const cells = columns.map((_, index) => `value ->> ${index}`);
        memory.run(`REPLACE INTO ${table} SELECT ${cells} FROM json_each(?)`, JSON.stringify(rows));
      }
    } catch (error) {
      if (this.problem === null) {
        this.#report(`The load counts in ${this.file} cannot be read: ${messageOf(error)}.`);
      }
    } finally {
      stored?.close();
    }
  }

  #inodeNow(): number | null {
    try {
      return statSync(this.file).ino;
    } catch {
      return null;
    }
  }

  #report(problem: string): void {
    this.problem = problem;
    this.#warn(problem);
  }
}
