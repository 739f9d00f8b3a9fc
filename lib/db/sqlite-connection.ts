import Database from "libsql";
import { LRUCache } from "lru-cache";
import { codeOf } from "../errors/refusal";
import { LockHeld } from "./write-lock";

export const BUSY_TIMEOUT_MS = 10_000;

// SQLite keeps no queue for its write lock. A connection that has had it this long leaves a gap for the others.
const LONGEST_STREAK_MS = 40;
const GAP_MS = 2;

const WRITES = /^\s*(INSERT|UPDATE|DELETE)\b/i;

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

  private streak = { from: 0, to: 0 };

  constructor(file: string) {
    this.database = new Database(file);
    this.database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON`);
    // Always on, since an update leaves an old copy of a row behind just as a deletion does.
    this.database.exec("PRAGMA secure_delete = ON");
    this.database.exec(`PRAGMA cache_size = -${CACHE_KIB}; PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
  }

  get inTransaction(): boolean {
    // The driver ends the process if it is asked this once closed.
    return this.database.open && this.database.inTransaction;
  }

  /** Throws `LockHeld` rather than wait, which would stop the thread. */
  begin(): void {
    const now = performance.now();
    if (now - this.streak.to >= GAP_MS) this.streak = { from: now, to: now };
    if (now - this.streak.from > LONGEST_STREAK_MS) throw new LockHeld();
    try {
      this.database.exec("PRAGMA busy_timeout = 0; BEGIN IMMEDIATE");
    } catch (error) {
      throw codeOf(error)?.startsWith("SQLITE_BUSY") ? new LockHeld() : error;
    } finally {
      this.database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  commit(): void {
    try {
      this.execute("COMMIT");
    } finally {
      this.rollback();
    }
  }

  rollback(): void {
    if (this.inTransaction) this.execute("ROLLBACK");
    this.streak.to = performance.now();
  }

  /** A write outside a transaction gets one of its own, so it too may throw `LockHeld`. */
  run(sql: string, values: readonly unknown[] = []): SqliteResult {
    if (this.inTransaction || !WRITES.test(sql)) return this.execute(sql, values);
    this.begin();
    try {
      const result = this.execute(sql, values);
      this.commit();
      return result;
    } finally {
      this.rollback();
    }
  }

  /** Prepared statements would keep the connection working, and its transaction open. */
  close(): void {
    this.rollback();
    this.prepared.clear();
    this.database.close();
  }

  private execute(sql: string, values: readonly unknown[] = []): SqliteResult {
    const { statement, columns, columnTypes } = this.prepare(sql);
    const given = values.map(toSqlite);
    if (columns.length === 0) return { columns, columnTypes, rows: [], rowsAffected: statement.run(given).changes };
    return { columns, columnTypes, rows: statement.all(given) as unknown[][], rowsAffected: 0 };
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
