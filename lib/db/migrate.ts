import { createHash, randomUUID } from "node:crypto";
import { messageOf, Refusal } from "../errors/refusal";
import type { Dialect } from "./dialect";
import { emptyIndex } from "./empty-index";
import { MIGRATIONS } from "./generated/migrations";

export interface MigrationDriver {
  /** Runs statements that take no parameters. */
  execute(sql: string): Promise<unknown>;
  names(sql: string): Promise<string[]>;
}

export type StoredFormat = "empty" | "earlier" | "current";

// Prisma's own table, so that its tools read the history too.
const HISTORY = `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
  "id" VARCHAR(36) PRIMARY KEY NOT NULL, "checksum" VARCHAR(64) NOT NULL, "finished_at" TIMESTAMPTZ,
  "migration_name" VARCHAR(255) NOT NULL, "logs" TEXT, "rolled_back_at" TIMESTAMPTZ,
  "started_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP, "applied_steps_count" INTEGER NOT NULL DEFAULT 0)`;

const FIND_HISTORY: Record<Dialect, string> = {
  sqlite: `SELECT name FROM sqlite_schema WHERE name = '_prisma_migrations'`,
  postgresql: `SELECT relname FROM pg_class WHERE oid = to_regclass('_prisma_migrations')`,
};

const LOCK: Record<Dialect, string> = {
  sqlite: "BEGIN IMMEDIATE",
  postgresql: "BEGIN; SELECT pg_advisory_xact_lock(hashtext('runglass migrations'))",
};

/** A migration has this line if its release derives something else from a log. */
const ASKS_FOR_REINDEX = /^-- reindex$/m;

async function appliedIn(dialect: Dialect, driver: MigrationDriver): Promise<string[]> {
  if ((await driver.names(FIND_HISTORY[dialect])).length === 0) return [];
  const applied = await driver.names(`SELECT "migration_name" FROM "_prisma_migrations" ORDER BY 1`);
  const unknown = applied.find((name) => !MIGRATIONS[dialect].some((migration) => migration.name === name));
  if (unknown === undefined) return applied;
  throw new Refusal(
    500,
    "newer_database",
    `This database was written by a newer Runglass (it has the migration ${unknown}). Upgrade Runglass to open it.`,
  );
}

function formatAfter(dialect: Dialect, applied: readonly string[]): StoredFormat {
  if (applied.length === 0) return "empty";
  return applied.length < MIGRATIONS[dialect].length ? "earlier" : "current";
}

/** Changes nothing, and waits for no lock. */
export async function formatOf(dialect: Dialect, driver: MigrationDriver): Promise<StoredFormat> {
  return formatAfter(dialect, await appliedIn(dialect, driver));
}

/**
 * Applies what is missing in one transaction, so that a killed upgrade leaves the database as it was. Gives the format
 * that it found. `beforeUpgrade` is called under the lock, with the name of an earlier format's last migration.
 */
export async function migrate(
  dialect: Dialect,
  driver: MigrationDriver,
  beforeUpgrade?: (last: string) => Promise<void>,
): Promise<StoredFormat> {
  await driver.execute(`${LOCK[dialect]}; ${HISTORY}`);
  const applied = await appliedIn(dialect, driver);
  const found = formatAfter(dialect, applied);
  if (found === "earlier") await beforeUpgrade?.(applied.at(-1) as string);

  const missing = MIGRATIONS[dialect].filter(({ name }) => !applied.includes(name));
  for (const { name, sql } of missing) {
    await driver.execute(sql).catch((error: unknown) => {
      const message = `The migration ${name} failed, and the database is as it was: ${messageOf(error)}.`;
      throw new Refusal(500, "migration_failed", message);
    });
    await driver.execute(
      `INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name", "finished_at", "applied_steps_count")
       VALUES ('${randomUUID()}', '${createHash("sha256").update(sql).digest("hex")}', '${name}', CURRENT_TIMESTAMP, 1)`,
    );
  }
  if (found === "earlier" && missing.some(({ sql }) => ASKS_FOR_REINDEX.test(sql)))
    await driver.execute(emptyIndex(dialect));
  await driver.execute("COMMIT");
  return found;
}
