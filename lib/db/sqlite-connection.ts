import Database from "libsql";
import { LRUCache } from "lru-cache";

export const BUSY_TIMEOUT_MS = 10_000;

// Enough for the rows of a thousand scattered runs, which a filter may read once for each level.
const CACHE_KIB = 12 * 1024;

// Commits rewrite the same pages of each index, and a checkpoint copies only the last of each.
const CHECKPOINT_PAGES = 4000;

export interface SqliteResult {
  columns: string[];
  columnTypes: string[];
  rows: unknown[][];
  rowsAffected: number;
}

interface Prepared extends Pick<SqliteResult, "columns" | "columnTypes"> {
  statement: Database.Statement;
}

function toSqlite(value: unknown): unknown {
  if (typeof value === "boolean") return Number(value);
  // The driver would end the process over either of these.
  if (value === undefined) throw new TypeError("A query was given undefined.");
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return value;
  throw new TypeError("A query was given an object.");
}

/**
 * A thread's one connection to SQLite. It keeps its prepared statements: the driver frees one only when it is
 * garbage collected, so preparing each anew costs memory as well as time.
 */
export class SqliteConnection {
  private readonly database: Database.Database;
  private readonly prepared = new LRUCache<string, Prepared>({
    max: 400,
    maxEntrySize: 20_000,
    sizeCalculation: (_, sql) => sql.length,
  });

  constructor(file: string) {
    this.database = new Database(file);
    this.database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON`);
    // Always on, since an update leaves an old copy of a row behind just as a deletion does.
    this.database.exec("PRAGMA secure_delete = ON");
    this.database.exec(`PRAGMA cache_size = -${CACHE_KIB}; PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
  }

  get inTransaction(): boolean {
    return this.database.inTransaction;
  }

  run(sql: string, values: readonly unknown[] = []): SqliteResult {
    const { statement, columns, columnTypes } = this.prepare(sql);
    const given = values.map(toSqlite);
    if (columns.length === 0) return { columns, columnTypes, rows: [], rowsAffected: statement.run(given).changes };
    return { columns, columnTypes, rows: statement.all(given) as unknown[][], rowsAffected: 0 };
  }

  close(): void {
    this.database.close();
  }

  private prepare(sql: string): Prepared {
    const kept = this.prepared.get(sql);
    if (kept !== undefined) return kept;
    const statement = this.database.prepare(sql);
    const columns = statement.columns();
    if (columns.length > 0) statement.raw(true);
    const prepared = {
      statement,
      columns: columns.map(({ name }) => name),
      columnTypes: columns.map(({ type }) => type ?? ""),
    };
    this.prepared.set(sql, prepared);
    return prepared;
  }
}
