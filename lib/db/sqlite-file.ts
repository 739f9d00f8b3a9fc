// Work on a SQLite file as a whole, on connections apart from the client's.
import Database from "libsql";
import { dataFile, keepPrivate } from "../site/data-dir";
import type { MigrationDriver } from "./migrate";
import { BUSY_TIMEOUT_MS } from "./sqlite-connection";

export const SQLITE_FILE = "runglass.db";

export function sqliteFile(): string {
  return dataFile(SQLITE_FILE);
}

/** It spills to disk what does not fit in memory. */
export function connectToFile(file: string): Database.Database {
  const connection = new Database(file);
  connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA temp_store = FILE; PRAGMA secure_delete = ON`);
  return connection;
}

export async function withConnection<Result>(
  file: string,
  work: (connection: Database.Database) => Result | Promise<Result>,
): Promise<Result> {
  const connection = connectToFile(file);
  try {
    return await work(connection);
  } finally {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    connection.close();
  }
}

export function column(connection: Database.Database, query: string, ...values: string[]): string[] {
  return connection.prepare(query).raw().all(values).flat().map(String);
}

export function sqliteDriver(connection: Database.Database): MigrationDriver {
  return { execute: async (sql) => connection.exec(sql), names: async (sql) => column(connection, sql) };
}

/** SQLite gives the files that it makes beside a database that database's mode. */
export function keepDatabasePrivate(file: string): void {
  for (const end of ["", "-wal", "-shm"]) keepPrivate(file + end);
}
