// Deleting rows from SQLite leaves copies of their text in the search index, in the unused space of pages, and in the
// write-ahead log. Each is cleared in steps that hold the write lock for moments only.
import { statSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isDiskFull } from "../../errors/disk-full";
import { MIB } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";
import { settings } from "../../site/settings";
import { database, transaction, type Tx } from "../client";
import { query, sql } from "../sql";
import { column, sqliteFile, withConnection } from "../sqlite-file";
import { READERS_PATIENCE_MS } from "./patience";
import { MAX_PAGES, zeroUnused } from "./unused-space";

const MERGED_PAGES = 200;
const PAGES_AT_ONCE = 256;
const PAGES_A_REPORT = 64 * PAGES_AT_ONCE;
const READERS_POLL_MS = 20;

/** Whether there was anything left to merge. A negative count of pages begins a merge of the whole index. */
function mergeSome(pages: number): Promise<boolean> {
  return transaction(async (tx) => {
    const changes = async (): Promise<number> =>
      Number((await tx.$queryRaw<{ count: number }[]>`SELECT total_changes() AS "count"`)[0]?.count);
    const before = await changes();
    await tx.$executeRaw`INSERT INTO "Search" ("Search", "rank") VALUES ('merge', CAST(${pages} AS INTEGER))`;
    return (await changes()) - before > 1;
  });
}

export async function mergeSearchIndex(): Promise<void> {
  for (let pages = -MERGED_PAGES; await mergeSome(pages); pages = MERGED_PAGES) await nextTurn();
}

/** Those of the pages that had something in their unused space, each as it is without that. */
async function cleanedPages(db: Tx, numbers: readonly number[]): Promise<{ pgno: number; data: Buffer }[]> {
  const pages = await query<{ pgno: number; data: Uint8Array }>(
    db,
    sql`SELECT "pgno", "data" FROM json_each(${JSON.stringify(numbers)}) CROSS JOIN sqlite_dbpage ON "pgno" = "value"`,
  );
  return pages
    .map(({ pgno, data }) => ({ pgno: Number(pgno), data: Buffer.from(data) }))
    .filter(({ data }) => zeroUnused(data));
}

async function zeroPages(from: number): Promise<void> {
  const numbers = Array.from({ length: PAGES_AT_ONCE }, (_, index) => from + index);
  const dirty = (await cleanedPages(await database(), numbers)).map(({ pgno }) => pgno);
  if (dirty.length === 0) return;
  await transaction(async (tx) => {
    // Read again under the lock, since a page may have been written meanwhile.
    for (const { pgno, data } of await cleanedPages(tx, dirty))
      await query(tx, sql`UPDATE sqlite_dbpage SET "data" = ${data} WHERE "pgno" = CAST(${pgno} AS INTEGER)`);
  });
}

/** Goes through the file from a page on, and now and then gives the next page. What it cannot do is added to `left`. */
export async function* zeroUnusedSpace(from: number, left: string[]): AsyncGenerator<{ page: number; pages: number }> {
  for (let page = from; ; page += PAGES_AT_ONCE) {
    const [size] = await query<{ pages: number }>(
      await database(),
      sql`SELECT page_count AS "pages" FROM pragma_page_count`,
    );
    const pages = Number(size?.pages);
    if (pages >= MAX_PAGES)
      left.push('A SQLite file of this size can keep fragments of text in unused space, until "runglass compact".');
    if (page > pages || pages >= MAX_PAGES) return yield { page, pages };
    await zeroPages(page);
    if ((page - 1) % PAGES_A_REPORT === 0) yield { page, pages };
    await nextTurn();
  }
}

/** SQLite itself would wait for readers with the write lock held, and stop every writer meanwhile. */
export function emptyLog(): Promise<void> {
  return withConnection(sqliteFile(), async (connection) => {
    connection.exec("PRAGMA busy_timeout = 0");
    for (const deadline = performance.now() + READERS_PATIENCE_MS; performance.now() < deadline;) {
      // This copies the log into the file beside writers, and leaves the next statement little to do.
      column(connection, "PRAGMA wal_checkpoint(PASSIVE)");
      if (column(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0] === "0") return;
      await sleep(READERS_POLL_MS);
    }
    throw new Refusal(
      503,
      "database_in_use",
      "Another connection is reading, so the write-ahead log cannot be emptied yet.",
    );
  });
}

/** Also gives free pages back to the disk. Every writer waits for this. */
export async function compactFile(): Promise<void> {
  try {
    await mergeSearchIndex();
    await withConnection(sqliteFile(), (connection) => connection.exec("VACUUM"));
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    // The half-written copy is in the log, which would keep the disk full for as long as a server has it open.
    await emptyLog().catch(() => {});
    const mib = Math.ceil(statSync(sqliteFile()).size / MIB);
    const message = `The disk is full, so nothing was compacted. That needs up to ${mib} MiB free in ${settings().dataDir}, and as much in TMPDIR. New runs reuse the space of deleted ones without it.`;
    throw new Refusal(503, "disk_full", message);
  }
  await emptyLog();
}
