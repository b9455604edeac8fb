// The thin layer over libsql, which aborts the process on a boolean or a lone Buffer as a
// parameter and is slow to hand over rows. So parameters are typed, and results come as JSON.
import { createRequire } from "node:module";
import { messageOf } from "@skillberth/schema";
import type Libsql from "libsql";

type Parameter = string | number | null;

const BUSY_TIMEOUT_MS = 30_000;

export class DatabaseError extends Error {
  /** Whether the file is damaged, as opposed to out of reach. */
  readonly corrupt: boolean;

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
    this.corrupt =
      cause instanceof SyntaxError || /malformed|not a database|corrupt/i.test(this.message);
  }
}

export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();

  /** `location` is a path, a `file:` URL or `:memory:`. */
  constructor(location: string) {
    this.#connection = guarded(() => {
      // Loaded late, so that a platform without its binary can still list and load skills.
      const Connection: typeof Libsql = createRequire(import.meta.url)("libsql");
      return new Connection(location);
    });
    this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }

  exec(sql: string): void {
    guarded(() => this.#connection.exec(sql));
  }

  run(sql: string, ...parameters: Parameter[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = guarded(() => this.#prepared(sql).run(parameters));
    return { changes, id: Number(lastInsertRowid) };
  }

  /** Runs a query whose one result is a number or JSON text, such as a `json_group_array`. */
  value<T>(sql: string, ...parameters: Parameter[]): T {
    return guarded(() => {
      // `all` runs the statement to its end; `get` would keep the file locked for reading.
      const [row] = this.#prepared(`SELECT CAST((${sql}) AS BLOB) AS value`).all(parameters);
      const { value } = row as { value: ArrayBuffer | null };
      return value === null ? null : JSON.parse(Buffer.from(value).toString());
    });
  }

  /** Takes the write lock first, so that two writers wait for each other instead of failing. */
  transaction<T>(work: () => T): T {
    this.exec("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.#connection.inTransaction) this.exec("ROLLBACK");
      throw error;
    }
  }

  close(): void {
    this.#statements.clear();
    this.#connection.close();
  }

  #prepared(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

function guarded<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new DatabaseError(error);
  }
}
