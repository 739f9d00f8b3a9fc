import { createHash, randomUUID } from "node:crypto";
import { messageOf, Refusal } from "../errors/refusal";
import type { Dialect } from "./dialect";
import { MIGRATIONS } from "./generated/migrations";

export interface MigrationDriver {
  /** Runs statements that take no parameters. */
  execute(sql: string): Promise<unknown>;
  names(sql: string): Promise<string[]>;
}

// Prisma's own table, so that its tools read the history too.
const HISTORY = `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
  "id" VARCHAR(36) PRIMARY KEY NOT NULL, "checksum" VARCHAR(64) NOT NULL, "finished_at" TIMESTAMPTZ,
  "migration_name" VARCHAR(255) NOT NULL, "logs" TEXT, "rolled_back_at" TIMESTAMPTZ,
  "started_at" TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP, "applied_steps_count" INTEGER NOT NULL DEFAULT 0)`;

const LOCK: Record<Dialect, string> = {
  sqlite: "BEGIN IMMEDIATE",
  postgresql: "BEGIN; SELECT pg_advisory_xact_lock(hashtext('runglass migrations'))",
};

/** Applies what is missing in one transaction, so that a killed upgrade leaves the database as it was. */
export async function migrate(dialect: Dialect, driver: MigrationDriver): Promise<void> {
  const known = MIGRATIONS[dialect];
  await driver.execute(`${LOCK[dialect]}; ${HISTORY}`);
  const applied = await driver.names(`SELECT "migration_name" FROM "_prisma_migrations"`);
  const unknown = applied.find((name) => !known.some((migration) => migration.name === name));
  if (unknown !== undefined) {
    throw new Refusal(
      500,
      "newer_database",
      `This database was written by a newer Runglass (it has the migration ${unknown}). Upgrade Runglass to open it.`,
    );
  }
  for (const { name, sql } of known.filter((migration) => !applied.includes(migration.name))) {
    await driver.execute(sql).catch((error: unknown) => {
      const message = `The migration ${name} failed, and the database is as it was: ${messageOf(error)}.`;
      throw new Refusal(500, "migration_failed", message);
    });
    await driver.execute(
      `INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name", "finished_at", "applied_steps_count")
       VALUES ('${randomUUID()}', '${createHash("sha256").update(sql).digest("hex")}', '${name}', CURRENT_TIMESTAMP, 1)`,
    );
  }
  await driver.execute("COMMIT");
}
