import { pathToFileURL } from "node:url";
import type { Client, Config, Transaction } from "@libsql/client";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import Database from "libsql";
import { PrismaClient } from "./generated/sqlite/client";
import { migrate } from "./migrate";

const BUSY_TIMEOUT_MS = 10_000;

/** The stock adapter abandons a connection for each transaction, and with it a file descriptor and the PRAGMAs. */
class OneConnectionAdapter extends PrismaLibSql {
  override createClient(config: Config): Client {
    const client = super.createClient(config);
    const rollback = async (): Promise<void> => void (await client.execute("ROLLBACK").catch(() => {}));
    const transaction: Pick<Transaction, "execute" | "commit" | "rollback"> = {
      execute: (statement) => client.execute(statement),
      async commit() {
        try {
          await client.execute("COMMIT");
        } catch (error) {
          await rollback();
          throw error;
        }
      },
      rollback,
    };
    client.transaction = async () => {
      await client.execute("BEGIN IMMEDIATE");
      return transaction as Transaction;
    };
    return client;
  }
}

async function migrateFile(file: string): Promise<void> {
  const connection = new Database(file);
  try {
    // A migration may rebuild a table, and dropping the old one must not cascade.
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF`);
    await migrate("sqlite", {
      execute: async (sql) => connection.exec(sql),
      names: async (sql) => connection.prepare(sql).raw().all().flat() as string[],
    });
  } finally {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    connection.close();
  }
}

export async function openSqlite(file: string): Promise<PrismaClient> {
  await migrateFile(file);
  const client = new PrismaClient({
    adapter: new OneConnectionAdapter({ url: pathToFileURL(file).href, timeout: BUSY_TIMEOUT_MS }),
  });
  await client.$queryRaw`PRAGMA synchronous = FULL`;
  await client.$queryRaw`PRAGMA foreign_keys = ON`;
  return client;
}
