import { settings } from "../site/settings";
import { asyncSingleton, singleton } from "../site/singleton";
import type { Dialect } from "./dialect";
import type { Prisma, PrismaClient } from "./generated/sqlite/client";
import type { SqliteConnection } from "./sqlite-connection";

/** The SQLite client types both, since its API is the narrower. */
export type Db = PrismaClient;

/** The client, or a transaction on it. On SQLite, a query on the client waits until an open transaction ends. */
export type Tx = Prisma.TransactionClient;

export type * as Rows from "./generated/sqlite/browser";
export type { Prisma };

export function dialect(): Dialect {
  return settings().postgresUrl === null ? "sqlite" : "postgresql";
}

const sqliteConnections = singleton(
  "sqlite-connections",
  () => new WeakMap<Tx, { connection: SqliteConnection; isTransaction: boolean }>(),
);

/** The SQLite connection under a client, if a statement may run on it right now without joining another's transaction. */
export function freeConnection(db: Tx): SqliteConnection | undefined {
  const under = sqliteConnections().get(db);
  return under !== undefined && under.isTransaction === under.connection.inTransaction ? under.connection : undefined;
}

/** The site's database, which is refused unless it has this release's format. */
export const database = asyncSingleton("database", async (): Promise<Db> => {
  const { postgresUrl } = settings();
  await (await import("./find-site")).requireCurrentSite(postgresUrl);
  if (postgresUrl !== null) return (await import("./postgresql")).openPostgresql(postgresUrl) as unknown as Db;
  const { client, connection } = (await import("./sqlite")).openSqlite();
  sqliteConnections().set(client, { connection, isTransaction: false });
  return client;
});

export async function transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const db = await database();
  const connection = sqliteConnections().get(db)?.connection;
  const within = (tx: Tx): Promise<Result> => {
    if (connection !== undefined) sqliteConnections().set(tx, { connection, isTransaction: true });
    return work(tx).finally(() => sqliteConnections().delete(tx));
  };
  return db.$transaction(within, { maxWait: 30_000, timeout: 120_000 });
}
