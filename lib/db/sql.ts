import { empty, join, raw, sqltag as sql, type Sql } from "@prisma/client/runtime/client";
import type { Tx } from "./client";

export { empty, join, sql, type Sql };

// Both drivers allow 32,766.
const MAX_PARAMETERS = 10_000;

/** A table's or column's name, which must come from the code and never from a request. */
export function identifier(name: string): Sql {
  return raw(`"${name}"`);
}

export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** The statements that insert rows of one shape. Several times faster than `createMany`. */
export function inserts(table: string, rows: readonly object[], suffix: Sql = empty): Sql[] {
  const columns = Object.keys(rows[0] ?? {});
  return inBatches(rows, Math.floor(MAX_PARAMETERS / Math.max(1, columns.length))).map((batch) => {
    const values = batch.map(
      (row) => sql`(${join(columns.map((column) => (row as Record<string, unknown>)[column]))})`,
    );
    return sql`INSERT INTO ${identifier(table)} (${join(columns.map(identifier))}) VALUES ${join(values)} ${suffix}`;
  });
}

export async function insertRows(tx: Tx, table: string, rows: readonly object[], suffix: Sql = empty): Promise<void> {
  for (const statement of inserts(table, rows, suffix)) await tx.$executeRaw(statement);
}

/** Inserts rows, or updates their other columns where a row with the same `keys` exists. */
export async function upsertRows(
  tx: Tx,
  table: string,
  keys: readonly string[],
  rows: readonly object[],
): Promise<void> {
  if (rows[0] === undefined) return;
  const others = Object.keys(rows[0]).filter((column) => !keys.includes(column));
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
