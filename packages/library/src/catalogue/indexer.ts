// Keeps the index true to the files. A file whose stamp is unchanged is not opened.

import { sha256 } from "@skillberth/bundle";
import { type Facts, type Place, type Root, readFacts } from "@skillberth/discover";
import { DEFAULT_LIMITS } from "@skillberth/schema";
import { version } from "../../package.json";
import type { Shelf } from "../shelf.js";
import type { Distribution } from "../skill.js";
import type { Database } from "../store/database.js";
import type { Annotations } from "../write/annotations.js";
import { toIndexed } from "./terms.js";

export interface Row {
  id: number;
  path: string;
  /** Null when the file has to be read again. */
  stamp: string | null;
  hash: string;
  firstSeen: string;
  distribution: Distribution | null;
  facts: Facts;
}

/** The entry files that this reading found to differ from the index. */
export interface IndexChanges {
  added: string[];
  updated: string[];
  removed: string[];
}

/** Small enough that memory stays flat and another process never waits long for the lock. */
const BATCH_BYTES = 2 * 1024 * 1024;

export class Indexer {
  /** By entry file. */
  readonly rows = new Map<string, Row>();
  readonly changes: IndexChanges = { added: [], updated: [], removed: [] };
  #batch: { row: Row; root: string; body: string }[] = [];
  #batchBytes = 0;

  constructor(
    private readonly database: Database | null,
    private readonly annotations: Annotations,
    private readonly shelf: Shelf,
  ) {}

  factsFor(places: readonly Place[], root: Root): Facts[] {
    const known = this.#rowsOf(root);
    const facts = places.map((place) => {
      const stored = known.get(place.entry);
      const stamp = this.#stampOf(place);
      const row =
        stamp !== null && stored?.stamp === stamp ? stored : this.#read(place, root, stored);
      this.rows.set(place.entry, row);
      return row.facts;
    });
    this.#flush();
    const gone = [...known.values()].filter(({ path }) => !this.rows.has(path));
    for (const { path } of gone) this.changes.removed.push(path);
    if (gone.length > 0 && this.database)
      dropRows(
        this.database,
        gone.map(({ id }) => id),
      );
    return facts;
  }

  /** For whoever queries the database. Skillberth itself never believes this column. */
  noteDistributions(skills: readonly { entry: string; distribution: Distribution }[]): void {
    const { database } = this;
    const rowOf = (entry: string): Row => this.rows.get(entry) as Row;
    const changed = skills.filter((it) => rowOf(it.entry).distribution !== it.distribution);
    if (changed.length === 0) return;
    database?.transaction(() => {
      for (const { entry, distribution } of changed) {
        database.run(
          "UPDATE skills SET distribution = ? WHERE id = ?",
          distribution,
          rowOf(entry).id,
        );
      }
    });
  }

  #rowsOf(root: Root): Map<string, Row> {
    // Joined as text: `facts` is JSON already, and SQLite need not parse it.
    const rows = this.database?.value<Row[] | null>(
      `SELECT '[' || group_concat(
         '{"facts":' || facts || ',' || substr(json_object(
           'id', id, 'path', path, 'stamp', stamp, 'hash', content_hash, 'firstSeen', first_seen,
           'distribution', distribution), 2)) || ']'
       FROM skills WHERE root = ?`,
      root.path,
    );
    return new Map(rows?.map((row) => [row.path, row]));
  }

  /** The release is in it because another release may read the same file differently. */
  #stampOf({ entry, stamp, type = "skill", mayLackHeader }: Place): string | null {
    const overlay = this.annotations.overlayOf(entry);
    const configured = type === "skill" ? "" : `:${type}:${mayLackHeader}`;
    return stamp && `${version}:${stamp}${configured}${overlay ? JSON.stringify(overlay) : ""}`;
  }

  #read(place: Place, root: Root, stored: Row | undefined): Row {
    this.shelf.onIndex();
    // Judged before reading: a write within the same tick of the file system's clock would
    // leave the stamp as it is. Some file systems tick only every two seconds.
    const settled = Date.now() - place.changed > (place.changed % 1000 === 0 ? 2000 : 20);
    const { facts, bytes, body } = readFacts(place, DEFAULT_LIMITS.entryBytes);
    // A copy, because each string in `facts` is a slice that would keep the whole file in memory.
    const json = JSON.stringify({ ...facts, ...this.annotations.overlayOf(place.entry) });
    const unread = facts.diagnostics.some(({ code }) => code === "skill-unreadable");
    const row: Row = {
      id: stored?.id ?? -this.rows.size - 1,
      path: place.entry,
      stamp: settled && !unread ? this.#stampOf(place) : null,
      hash: sha256(bytes),
      firstSeen: stored?.firstSeen ?? this.shelf.workspace.now().toISOString(),
      distribution: stored?.distribution ?? null,
      facts: JSON.parse(json),
    };
    const same = stored?.hash === row.hash && JSON.stringify(stored.facts) === json;
    if (same && row.stamp === null && stored.stamp === null) return stored;
    if (!same) this.changes[stored ? "updated" : "added"].push(place.entry);

    this.#batch.push({ row, root: root.path, body });
    this.#batchBytes += bytes.length;
    if (this.#batchBytes > BATCH_BYTES) this.#flush();
    return row;
  }

  #flush(): void {
    const { database } = this;
    const batch = this.#batch;
    this.#batch = [];
    this.#batchBytes = 0;
    if (!database || batch.length === 0) return;

    database.transaction(() => {
      for (const { row, root } of batch) {
        const { path, stamp, hash, facts, firstSeen } = row;
        database.run(
          `INSERT INTO skills (root, path, stamp, content_hash, facts, first_seen)
           VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT DO UPDATE SET stamp = ?3, content_hash = ?4, facts = ?5`,
          ...[root, path, stamp, hash, JSON.stringify(facts), firstSeen],
        );
        row.id = database.value("SELECT id FROM skills WHERE root = ? AND path = ?", root, path);
      }
      // Apart and in order, because FTS5 writes out a segment whenever either is broken.
      for (const { row, body } of batch.sort((left, right) => left.row.id - right.row.id)) {
        const { name, description, whenToUse, triggerPhrases, tags, category } = row.facts;
        const columns = [
          [name],
          [...triggerPhrases, ...tags, category],
          [description, whenToUse],
          [body],
        ];
        database.run(
          "REPLACE INTO content (rowid, name, triggers, description, body) VALUES (?, ?, ?, ?, ?)",
          row.id,
          ...columns.map((parts) => toIndexed(parts.join("\n"))),
        );
      }
    });
  }
}

export function dropRows(database: Database, ids: readonly number[]): void {
  const list = JSON.stringify(ids);
  database.transaction(() => {
    database.run("DELETE FROM skills WHERE id IN (SELECT value FROM json_each(?))", list);
    database.run("DELETE FROM content WHERE rowid IN (SELECT value FROM json_each(?))", list);
  });
}
