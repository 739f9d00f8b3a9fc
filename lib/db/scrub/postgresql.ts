// A deleted row stays in PostgreSQL's files. A vacuum frees its space without zeroing it, and only a rewrite of its
// table, which locks out everyone else, removes it for sure. So small tables are rewritten, and large ones vacuumed.
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { MIB } from "../../errors/limits";
import { codeOf, Refusal } from "../../errors/refusal";
import { settings } from "../../site/settings";
import { Prisma } from "../generated/sqlite/browser";
import { READERS_PATIENCE_MS } from "./patience";

const REWRITTEN_UP_TO = 16 * MIB;
const LOCK_TIMEOUT = "100ms";
const LOCK_TRIES = 3;
const LOCK_NOT_AVAILABLE = "55P03";
const READERS_POLL_MS = 50;

/** These never hold a run's words. Every other table is cleared, so a new one cannot be forgotten. */
const WITHOUT_WORDS: Prisma.ModelName[] = [
  "Approver",
  "AuditedRun",
  "BucketObject",
  "FormerKey",
  "Grant",
  "InboxItem",
  "Job",
  "KeptRun",
  "OwnPrice",
  "PasswordFailure",
  "Project",
  "Session",
  "Site",
  "Star",
  "Team",
  "TeamMember",
  "ThreadAlias",
  "Token",
  "Tombstone",
  "User",
];

// The last holds samples of every column, which the vacuums before it have replaced. The database's owner may vacuum it.
const TABLES = `SELECT relname AS "name", pg_total_relation_size(pg_class.oid)::float8 AS "bytes",
    pg_has_role(relowner, 'USAGE') OR pg_has_role(datdba, 'USAGE') AS "isOwn"
  FROM pg_class JOIN pg_database ON datname = current_database()
  WHERE relkind = 'r' AND pg_table_is_visible(pg_class.oid) AND relname = ANY($1)
  ORDER BY relname = 'pg_statistic', relname`;

// Foreign keys are left out: they hold only ids, and a change to one locks the table that it points to.
const SAMPLED_COLUMNS = `SELECT format('ALTER %I TYPE %s%s', attname, format_type(atttypid, atttypmod),
    ' COLLATE ' || NULLIF(attcollation, 0)::regcollation) AS "change"
  FROM pg_attribute WHERE attrelid = quote_ident($1)::regclass AND atttypid = ANY('{text, bytea, tsvector}'::regtype[])
    AND attname IN (SELECT attname FROM pg_stats WHERE schemaname = current_schema() AND tablename = $1)
    AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE contype = 'f'
      AND (conrelid = attrelid AND attnum = ANY(conkey) OR confrelid = attrelid AND attnum = ANY(confkey)))`;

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

/** False if the table stayed in use. */
async function runUnderLock(connection: pg.Client, statement: string): Promise<boolean> {
  await connection.query(`SET lock_timeout = '${LOCK_TIMEOUT}'`);
  try {
    for (let tries = 0; tries < LOCK_TRIES; tries++) {
      try {
        await connection.query(statement);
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

/** An empty table keeps its old samples however often it is analysed. Setting a column to its own type drops them. */
async function dropStaleSamples(connection: pg.Client, table: string): Promise<boolean> {
  if (table === "pg_statistic" || (await connection.query(`SELECT 1 FROM "${table}" LIMIT 1`)).rowCount !== 0)
    return true;
  const changes = (await connection.query(SAMPLED_COLUMNS, [table])).rows.map(({ change }) => change);
  return changes.length === 0 || runUnderLock(connection, `ALTER TABLE "${table}" ${changes.join(", ")}`);
}

/** Gives what may still hold deleted text, in words. */
export async function scrubPostgresql(): Promise<string[]> {
  const connection = await (await import("../postgresql")).connectToPostgresql(settings().postgresUrl as string);
  try {
    await awaitOlderTransactions(connection);
    const notRewritten: string[] = [];
    const tables = Object.values(Prisma.ModelName).filter((name) => !WITHOUT_WORDS.includes(name));
    for (const { name, bytes, isOwn } of (await connection.query(TABLES, [[...tables, "Search", "pg_statistic"]]))
      .rows) {
      // PostgreSQL skips another role's table with a mere warning.
      const mayRewrite = isOwn && bytes <= REWRITTEN_UP_TO;
      const isRewritten = mayRewrite && (await runUnderLock(connection, `VACUUM (FULL, ANALYZE) "${name}"`));
      if (!isRewritten) await connection.query(`VACUUM (ANALYZE) "${name}"`);
      const hasNoStaleSamples = isOwn && (await dropStaleSamples(connection, name));
      if (!isRewritten || !hasNoStaleSamples) notRewritten.push(name);
    }
    const inLog =
      "PostgreSQL's write-ahead log holds the text until it is reused, and so do its archives and replicas.";
    const inTables = `These tables could not be rewritten while the site runs, so text can stay in their free space until it is reused, or until VACUUM FULL: ${notRewritten.join(", ")}.`;
    return notRewritten.length === 0 ? [inLog] : [inTables, inLog];
  } finally {
    await connection.end();
  }
}
