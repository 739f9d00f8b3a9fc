// A deleted row stays in PostgreSQL's files. A vacuum frees its space without zeroing it, and only a rewrite of its
// table, which locks out everyone else, removes it for sure. So small tables are rewritten, and large ones vacuumed.
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { MIB } from "../../errors/limits";
import { codeOf, Refusal } from "../../errors/refusal";
import { settings } from "../../site/settings";

const REWRITTEN_UP_TO = 16 * MIB;
const LOCK_TIMEOUT = "100ms";
const LOCK_TRIES = 3;
const LOCK_NOT_AVAILABLE = "55P03";
const READERS_PATIENCE_MS = 3000;
const READERS_POLL_MS = 50;

// The last holds samples of every column, which the vacuums before it have replaced.
const TABLES = `SELECT relname AS "name", pg_total_relation_size(oid)::float8 AS "bytes", pg_has_role(relowner, 'USAGE') AS "isOwn"
  FROM pg_class WHERE relkind = 'r' AND pg_table_is_visible(oid) AND (relname IN ('Run', 'Search', 'Total', 'pg_statistic')
    OR EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'runKey'))
  ORDER BY relname = 'pg_statistic', relname`;

/** Any vacuum keeps the rows that an older transaction can still see. */
async function awaitOlderTransactions(connection: pg.Client): Promise<void> {
  const [{ now }] = (await connection.query(`SELECT txid_current() AS "now"`)).rows;
  const older = `SELECT 1 WHERE txid_snapshot_xmin(txid_current_snapshot()) <= $1::bigint OR EXISTS (
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
      AND backend_type = 'client backend' AND age(backend_xmin) >= age(($1::bigint % 4294967296)::text::xid))`;
  for (const deadline = performance.now() + READERS_PATIENCE_MS; performance.now() < deadline;) {
    if ((await connection.query(older, [now])).rowCount === 0) return;
    await sleep(READERS_POLL_MS);
  }
  throw new Refusal(503, "database_in_use", "A transaction that is older than the deletion is still open.");
}

async function rewrite(connection: pg.Client, table: string): Promise<boolean> {
  await connection.query(`SET lock_timeout = '${LOCK_TIMEOUT}'`);
  try {
    for (let tries = 0; tries < LOCK_TRIES; tries++) {
      try {
        await connection.query(`VACUUM (FULL, ANALYZE) "${table}"`);
        return true;
      } catch (error) {
        if (codeOf(error) !== LOCK_NOT_AVAILABLE) throw error;
        await sleep(READERS_POLL_MS);
      }
    }
    return false;
  } finally {
    await connection.query("RESET lock_timeout");
  }
}

/** Gives what may still hold deleted text, in words. */
export async function scrubPostgresql(): Promise<string[]> {
  const connection = await (await import("../postgresql")).connectToPostgresql(settings().postgresUrl as string);
  try {
    await awaitOlderTransactions(connection);
    const notRewritten: string[] = [];
    for (const { name, bytes, isOwn } of (await connection.query(TABLES)).rows) {
      // PostgreSQL skips another role's table with a mere warning.
      if (isOwn && bytes <= REWRITTEN_UP_TO && (await rewrite(connection, name))) continue;
      await connection.query(`VACUUM (ANALYZE) "${name}"`);
      notRewritten.push(name);
    }
    const inLog =
      "PostgreSQL's write-ahead log holds the text until it is reused, and so do its archives and replicas.";
    const inTables = `These tables could not be rewritten while the site runs, so text can stay in their free space until it is reused, or until VACUUM FULL: ${notRewritten.join(", ")}.`;
    return notRewritten.length === 0 ? [inLog] : [inTables, inLog];
  } finally {
    await connection.end();
  }
}
