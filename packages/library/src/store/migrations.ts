import { type Database, DatabaseError } from "./database.js";

/** Entry n takes a database from version n to n + 1. Never change one that was released. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE skills (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     root TEXT NOT NULL,
     path TEXT NOT NULL,
     stamp TEXT,
     content_hash TEXT NOT NULL,
     first_seen TEXT NOT NULL,
     distribution TEXT,
     lock_stamp TEXT,
     facts TEXT NOT NULL,
     name TEXT AS (facts ->> 'name'),
     type TEXT AS (facts ->> 'type'),
     version TEXT AS (facts ->> 'version'),
     active INTEGER AS (facts ->> 'active'),
     category TEXT AS (facts ->> 'category'),
     priority REAL AS (facts ->> 'priority'),
     trigger_phrases TEXT AS (facts -> 'triggerPhrases'),
     UNIQUE (root, path)
   );
   CREATE VIRTUAL TABLE content USING fts5(
     name, triggers, description, body,
     content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
   );
   CREATE TABLE loads (
     project TEXT NOT NULL,
     name TEXT NOT NULL,
     day TEXT NOT NULL,
     load_count INTEGER NOT NULL,
     last_load TEXT NOT NULL,
     PRIMARY KEY (project, name, day)
   ) WITHOUT ROWID;
   CREATE TABLE imported (event TEXT PRIMARY KEY) WITHOUT ROWID;
   CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;`,
  // The share of `loads` whose agent is known.
  `CREATE TABLE agent_loads (
     project TEXT NOT NULL,
     name TEXT NOT NULL,
     agent TEXT NOT NULL,
     load_count INTEGER NOT NULL,
     PRIMARY KEY (project, name, agent)
   ) WITHOUT ROWID;`,
];

/** Brings a database to the current schema. One from a later release is left as it is. */
export function migrate(database: Database, now: Date, migrations = MIGRATIONS): void {
  const version = (): number => {
    const found = database.value<number>("SELECT user_version FROM pragma_user_version");
    if (found <= migrations.length) return found;
    throw new DatabaseError(
      `it has schema version ${found}, and this Skillberth reads up to ${migrations.length}`,
    );
  };
  if (version() === migrations.length) return;

  database.transaction(() => {
    // Asked again, since another process may have migrated while this one waited for the lock.
    for (const sql of migrations.slice(version())) database.exec(sql);
    database.run("INSERT OR IGNORE INTO meta VALUES ('created', ?)", now.toISOString());
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
