// Copies a SQLite site into PostgreSQL, from one snapshot and in one transaction. The tables are read from the
// database itself, so none can be forgotten.
import type Database from "libsql";
import type pg from "pg";
import { MIB } from "../errors/limits";
import { Refusal } from "../errors/refusal";
import { requireCurrentSite } from "./find-site";
import { formatOf, migrate } from "./migrate";
import { connectToPostgresql, postgresqlDriver } from "./postgresql";
import { retire } from "./retired";
import { column, connectToFile, sqliteFile } from "./sqlite-file";

const BATCH_VALUES = 20_000;
const BATCH_BYTES = 4 * MIB;

type Row = unknown[];

/** Each after those that it refers to. */
function tablesOf(source: Database.Database): string[] {
  const ordered = new Set<string>();
  const visit = (table: string): void => {
    column(source, `SELECT "table" FROM pragma_foreign_key_list(?1) WHERE "table" <> ?1`, table).forEach(visit);
    ordered.add(table);
  };
  column(
    source,
    `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name GLOB '[A-Z]*'`,
  ).forEach(visit);
  return [...ordered];
}

function* batchesOf(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) bytes += typeof value === "string" || Buffer.isBuffer(value) ? value.length : 8;
    if (bytes < BATCH_BYTES && batch.length * row.length < BATCH_VALUES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** PostgreSQL reads SQLite's 0 and 1 as booleans, and its times. */
async function insert(
  target: pg.Client,
  into: string,
  rows: Iterable<Row>,
  shape = (places: string[]) => places,
): Promise<number> {
  let count = 0;
  for (const batch of batchesOf(rows)) {
    let place = 0;
    const values = batch.map((row) => `(${shape(row.map(() => `$${++place}`)).join()})`);
    await target.query(`INSERT INTO ${into} VALUES ${values.join()}`, batch.flat());
    count += batch.length;
  }
  return count;
}

function rowsOf(source: Database.Database, query: string): Iterable<Row> {
  return source.prepare(query).raw().iterate() as Iterable<Row>;
}

function copyTable(source: Database.Database, target: pg.Client, table: string): Promise<number> {
  const columns = column(source, "SELECT name FROM pragma_table_info(?)", table).map((name) => `"${name}"`);
  return insert(target, `"${table}" (${columns.join()})`, rowsOf(source, `SELECT ${columns.join()} FROM "${table}"`));
}

/** The search table keeps no text, but its index gives back each document's words. */
function copySearch(source: Database.Database, target: pg.Client): Promise<number> {
  source.exec(`CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, "Search", instance)`);
  const documents = rowsOf(source, "SELECT CAST(doc AS TEXT), group_concat(term, ' ') FROM words GROUP BY doc");
  return insert(target, `"Search" ("rowid", "words")`, documents, ([id, words]) => [
    `${id}`,
    `array_to_tsvector(string_to_array(${words}, ' '))`,
  ]);
}

async function copyCounters(source: Database.Database, target: pg.Client): Promise<void> {
  for (const [table, last] of rowsOf(source, "SELECT name, seq FROM sqlite_sequence WHERE seq > 0")) {
    const [key] = column(source, "SELECT name FROM pragma_table_info(?) WHERE pk = 1", String(table));
    await target.query("SELECT setval(pg_get_serial_sequence($1, $2), $3)", [`"${table}"`, key, last]);
  }
}

async function requireUnused(target: pg.Client): Promise<void> {
  const { rowCount } = await target.query(`(SELECT 1 FROM "User") UNION ALL (SELECT 1 FROM "Run") UNION ALL
    (SELECT 1 FROM "Token" WHERE "kind" <> 'setup') LIMIT 1`);
  if (rowCount === 0) return;
  throw new Refusal(
    409,
    "database_in_use",
    "The database that DATABASE_URL names holds a site already. Copy into an empty one.",
  );
}

function requireUnchanged(source: Database.Database, version: string | undefined): void {
  if (column(source, "PRAGMA data_version")[0] === version) return;
  const message = "The SQLite site changed during the copy, so nothing was copied. Stop its server, and copy again.";
  throw new Refusal(409, "copy_behind", message);
}

/** Gives the rows of each table, and retires the SQLite file. */
export async function copyToPostgresql(url: string): Promise<Map<string, number>> {
  await requireCurrentSite(null);
  const target = await connectToPostgresql(url);
  const source = connectToFile(sqliteFile());
  try {
    const driver = postgresqlDriver(target);
    // Another site is never upgraded on the way to being refused.
    if ((await formatOf("postgresql", driver)) !== "empty") await requireUnused(target);
    await migrate("postgresql", driver);
    const tables = tablesOf(source);
    const everyTable = [...tables, "Search"].map((table) => `"${table}"`).join();
    await target.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE ${everyTable}`);
    await requireUnused(target);
    await target.query(`TRUNCATE ${everyTable}`);

    source.exec("BEGIN");
    const [version] = column(source, "PRAGMA data_version");
    const rows = new Map<string, number>();
    for (const table of tables) rows.set(table, await copyTable(source, target, table));
    rows.set("Search", await copySearch(source, target));
    await copyCounters(source, target);
    source.exec("COMMIT");

    source.exec("BEGIN IMMEDIATE");
    requireUnchanged(source, version);
    retire(source, tables);
    await target.query("COMMIT");
    source.exec("COMMIT");
    await target.query(`ANALYZE ${everyTable}`);
    return rows;
  } finally {
    if (source.inTransaction) source.exec("ROLLBACK");
    source.close();
    await target.end();
  }
}
