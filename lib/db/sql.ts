import { empty, join, raw, sqltag as sql, type Sql } from "@prisma/client/runtime/client";
import { dialect, freeConnection, type Tx } from "./client";
import type { SqliteResult } from "./sqlite-connection";
import { withWriteLock } from "./write-lock";

export { empty, join, sql, type Sql };

// Both drivers allow 32,766.
const MAX_PARAMETERS = 10_000;

/** A table's or column's name, which must come from the code and never from a request. */
export function identifier(name: string): Sql {
  return raw(`"${name}"`);
}

/** A statement as it can cross to another thread. */
export type PlainSql = Pick<Sql, "strings" | "values">;

export function statementOf({ strings, values }: PlainSql): Sql {
  return sql(strings, ...values);
}

/** For a place where PostgreSQL cannot tell a value's type, such as a list of `VALUES`. */
export function asBytes(value: Uint8Array | null): Sql {
  return dialect() === "sqlite" ? sql`${value}` : sql`CAST(${value} AS BYTEA)`;
}

export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

function fromSqlite(value: unknown, declaredType: string | undefined): unknown {
  if (value === null) return null;
  return declaredType === "BOOLEAN" ? value === 1 : declaredType === "DATETIME" ? new Date(value as string) : value;
}

export function rowsOfResult<Row>({ columns, columnTypes, rows }: SqliteResult): Row[] {
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    columns.forEach((column, index) => (row[column] = fromSqlite(values[index], columnTypes[index])));
    return row as Row;
  });
}

/**
 * Raw SQL for hot paths, with no dates among its values. On SQLite it goes straight to the connection where it can,
 * since Prisma's own work on a statement costs several times SQLite's.
 */
export function query<Row>(db: Tx, statement: Sql): Promise<Row[]> {
  return withWriteLock(() => {
    const connection = freeConnection(db);
    if (connection === undefined) return db.$queryRaw<Row[]>(statement);
    return rowsOfResult<Row>(connection.run(statement.sql, statement.values));
  });
}

function insertOf(table: string, columns: readonly string[], rows: readonly object[], suffix: Sql): Sql {
  const values = rows.map((row) => sql`(${join(columns.map((column) => (row as Record<string, unknown>)[column]))})`);
  return sql`INSERT INTO ${identifier(table)} (${join(columns.map(identifier))}) VALUES ${join(values)} ${suffix}`;
}

/** Inserts rows of one shape, many times faster than `createMany`. Gives what a `RETURNING` in the suffix asks for. */
export async function insertRows<Returned = never>(
  tx: Tx,
  table: string,
  rows: readonly object[],
  suffix: Sql = empty,
): Promise<Returned[]> {
  if (rows[0] === undefined) return [];
  const columns = Object.keys(rows[0]);
  const connection = freeConnection(tx);
  if (connection?.inTransaction && !suffix.sql.includes("RETURNING")) {
    // In process, one prepared statement for every row beats a long one that is prepared each time.
    const text = insertOf(table, columns, [rows[0]], suffix).sql;
    for (const row of rows)
      connection.run(
        text,
        columns.map((column) => (row as Record<string, unknown>)[column]),
      );
    return [];
  }
  const returned: Returned[] = [];
  for (const batch of inBatches(rows, Math.floor(MAX_PARAMETERS / columns.length)))
    returned.push(...(await query<Returned>(tx, insertOf(table, columns, batch, suffix))));
  return returned;
}

/** Inserts rows, or updates their other columns where a row with the same `keys` exists. */
export async function upsertRows(
  tx: Tx,
  table: string,
  keys: readonly string[],
  rows: readonly object[],
  unchanging: readonly string[] = [],
): Promise<void> {
  if (rows[0] === undefined) return;
  const others = Object.keys(rows[0]).filter((column) => !keys.includes(column) && !unchanging.includes(column));
  const updates = others.map((column) => sql`${identifier(column)} = excluded.${identifier(column)}`);
  const action = updates.length === 0 ? sql`NOTHING` : sql`UPDATE SET ${join(updates)}`;
  await insertRows(tx, table, rows, sql`ON CONFLICT (${join(keys.map(identifier))}) DO ${action}`);
}

export function assignments(columns: object): Sql {
  return join(Object.entries(columns).map(([column, value]) => sql`${identifier(column)} = ${value}`));
}

/** A copy of text that both databases store alike: SQLite cuts a string at NUL, and PostgreSQL refuses it. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\uFFFD");
}
