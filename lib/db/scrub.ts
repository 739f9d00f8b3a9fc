// Deleting rows from SQLite leaves copies of their text in the search index, in the write-ahead log, and now and then
// in the unused part of a page. On PostgreSQL the same job is autovacuum's.
import { statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MIB } from "../errors/limits";
import { database, dialect, transaction } from "./client";
import { sqliteFile } from "./sqlite-file";
import { betweenReadsAside } from "./query-aside";

const MERGED_PAGES = 200;

// Rewriting a file stops every other query, for up to about a second at this size.
const REWRITTEN_AT_ONCE = 64 * MIB;

/** The size of the whole database, indexes and free pages included. */
export async function databaseBytes(): Promise<number> {
  const db = await database();
  const [row] = await (dialect() === "sqlite"
    ? db.$queryRaw<{ size: number }[]>`SELECT page_count * page_size AS "size" FROM pragma_page_count, pragma_page_size`
    : db.$queryRaw<{ size: bigint }[]>`SELECT pg_database_size(current_database()) AS "size"`);
  return Number(row?.size);
}

/** Whether there was anything left to merge. A negative count of pages begins a merge of the whole index. */
function mergeSearchIndex(pages: number): Promise<boolean> {
  return transaction(async (tx) => {
    const changes = async (): Promise<number> =>
      Number((await tx.$queryRaw<{ count: number }[]>`SELECT total_changes() AS "count"`)[0]?.count);
    const before = await changes();
    await tx.$executeRaw`INSERT INTO "Search" ("Search", "rank") VALUES ('merge', CAST(${pages} AS INTEGER))`;
    return (await changes()) - before > 1;
  });
}

/**
 * Clears what deleted rows left in the SQLite files, and says whether nothing can be left. A large file is rewritten
 * only if `isThorough`, since every writer waits for that.
 */
export async function scrubDatabase(isThorough = false): Promise<boolean> {
  if (dialect() !== "sqlite") return false;
  for (let pages = -MERGED_PAGES; await mergeSearchIndex(pages); pages = MERGED_PAGES) await nextTurn();

  const db = await database();
  const isRewritten = isThorough || statSync(sqliteFile()).size <= REWRITTEN_AT_ONCE;
  if (isThorough) await db.$queryRaw`PRAGMA temp_store = FILE`;
  if (isRewritten) await db.$executeRaw`VACUUM`;
  const [checkpoint] = await betweenReadsAside(() => db.$queryRaw<{ busy: number }[]>`PRAGMA wal_checkpoint(TRUNCATE)`);
  return isRewritten && Number(checkpoint?.busy) === 0;
}
