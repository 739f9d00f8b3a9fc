import { dataFile } from "../site/data-dir";
import { settings } from "../site/settings";
import { asyncSingleton } from "../site/singleton";
import type { Dialect } from "./dialect";
import type { Prisma, PrismaClient } from "./generated/sqlite/client";

/** The SQLite client types both, since its API is the narrower. */
export type Db = PrismaClient;

/** The client, or a transaction on it. On SQLite, a query on the client waits until an open transaction ends. */
export type Tx = Prisma.TransactionClient;

export type * as Rows from "./generated/sqlite/browser";
export type { Prisma };

export const SQLITE_FILE = "runglass.db";

export function dialect(): Dialect {
  return settings().postgresUrl === null ? "sqlite" : "postgresql";
}

/** The database, created and migrated on first use. */
export const database = asyncSingleton("database", async (): Promise<Db> => {
  const { postgresUrl } = settings();
  if (postgresUrl === null) return (await import("./sqlite")).openSqlite(dataFile(SQLITE_FILE));
  return (await (await import("./postgresql")).openPostgresql(postgresUrl)) as unknown as Db;
});

export async function transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  return (await database()).$transaction(work, { maxWait: 30_000, timeout: 120_000 });
}
