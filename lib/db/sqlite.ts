import type { Client } from "@libsql/client";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import Database from "libsql";
import { PrismaClient } from "./generated/sqlite/client";
import { migrate, type MigrationDriver } from "./migrate";
import { BUSY_TIMEOUT_MS, SqliteConnection, type SqliteResult } from "./sqlite-connection";
import { withWriteLock } from "./write-lock";

/** The part of libsql's client that Prisma's adapter calls, on one connection. */
function clientOn(connection: SqliteConnection): Client {
  async function execute({ sql, args }: { sql: string; args: unknown[] }): Promise<SqliteResult> {
    const result = connection.run(sql, args);
    return {
      ...result,
      rows: result.rows.map((row) => row.map((value) => (value instanceof Uint8Array ? value.buffer : value))),
    };
  }
  async function transaction(): Promise<object> {
    connection.begin();
    return { execute, commit: async () => connection.commit(), rollback: async () => connection.rollback() };
  }
  return { execute, transaction, close: () => connection.close() } as unknown as Client;
}

/** The stock adapter abandons a connection for each transaction, and with it a file descriptor and the PRAGMAs. */
class OneConnectionAdapter extends PrismaLibSql {
  constructor(private readonly connection: SqliteConnection) {
    super({ url: "" });
  }

  override createClient(): Client {
    return clientOn(this.connection);
  }

  /** The adapter runs one thing at a time, so a write waits for the lock out here, where it holds up no read. */
  override async connect(): ReturnType<PrismaLibSql["connect"]> {
    const adapter = await super.connect();
    const { queryRaw, executeRaw, startTransaction } = adapter;
    adapter.queryRaw = (statement) => withWriteLock(() => queryRaw.call(adapter, statement));
    adapter.executeRaw = (statement) => withWriteLock(() => executeRaw.call(adapter, statement));
    adapter.startTransaction = (level) => withWriteLock(() => startTransaction.call(adapter, level));
    return adapter;
  }
}

/** A connection of its own, for work on the file as a whole. It spills to disk what does not fit in memory. */
export function connectToFile(file: string): Database.Database {
  const connection = new Database(file);
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA temp_store = FILE; PRAGMA secure_delete = ON`);
  return connection;
}

export function migrationDriver(connection: Database.Database): MigrationDriver {
  return {
    execute: async (sql) => connection.exec(sql),
    names: async (sql) => connection.prepare(sql).raw().all().flat() as string[],
  };
}

export async function migrateFile(file: string): Promise<void> {
  const connection = connectToFile(file);
  try {
    // A migration may rebuild a table, and dropping the old one must not cascade.
    connection.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    await migrate("sqlite", migrationDriver(connection));
  } finally {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    connection.close();
  }
}

export async function openSqlite(file: string): Promise<{ client: PrismaClient; connection: SqliteConnection }> {
  await migrateFile(file);
  const connection = new SqliteConnection(file);
  return { client: new PrismaClient({ adapter: new OneConnectionAdapter(connection) }), connection };
}
