import type { Client } from "@libsql/client";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaClient } from "./generated/sqlite/client";
import { SqliteConnection, type SqliteResult } from "./sqlite-connection";
import { sqliteFile } from "./sqlite-file";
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

export function openSqlite(): { client: PrismaClient; connection: SqliteConnection } {
  const connection = new SqliteConnection(sqliteFile());
  return { client: new PrismaClient({ adapter: new OneConnectionAdapter(connection) }), connection };
}
