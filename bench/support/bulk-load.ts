// Writes many rows into a new site, far more cheaply than a site that is in use could.
import { dialect, type Tx } from "../../lib/db/client";
import { identifier, inBatches, insertRows, join, query, sql } from "../../lib/db/sql";

const ROWS_A_STATEMENT = 20_000;

/** Bytes, as PostgreSQL reads them from JSON. */
function withHex(row: object): object {
  const spelled = (value: unknown): unknown => (Buffer.isBuffer(value) ? `\\x${value.toString("hex")}` : value);
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, spelled(value)]));
}

/** Inserts rows of one shape. */
export async function load(tx: Tx, table: string, rows: readonly object[]): Promise<void> {
  if (dialect() === "sqlite") return void (await insertRows(tx, table, rows));
  const [name, columns] = [identifier(table), Object.keys(rows[0] ?? {}).map(identifier)];
  for (const batch of inBatches(rows, ROWS_A_STATEMENT))
    await tx.$executeRaw(sql`INSERT INTO ${name} (${join(columns)})
      SELECT ${join(columns)} FROM json_populate_recordset(NULL::${name}, ${JSON.stringify(batch.map(withHex))}::text::json)`);
}

const IN_SQLITE = sql`SELECT 'DROP INDEX "' || name || '"' AS "drop", sql AS "make" FROM sqlite_master
  WHERE type = 'index' AND sql IS NOT NULL`;

const IN_POSTGRESQL = sql`SELECT format('DROP INDEX %s', indexrelid::regclass) AS "drop", pg_get_indexdef(indexrelid) AS "make"
    FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid WHERE relnamespace = 'public'::regnamespace AND NOT indisprimary
  UNION ALL SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f'`;

/** Builds the indexes after the work, and on PostgreSQL checks the foreign keys then too. */
export async function withoutIndexes(db: Tx, work: () => Promise<void>): Promise<void> {
  const steps = await query<Record<"drop" | "make", string>>(db, dialect() === "sqlite" ? IN_SQLITE : IN_POSTGRESQL);
  for (const { drop } of steps) await db.$executeRawUnsafe(drop);
  await work();
  for (const { make } of steps) await db.$executeRawUnsafe(make);
}
