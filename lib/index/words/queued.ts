// Adding a dump of ids to SQLite's search index would keep the write lock for tenths of a second. So a commit adds only
// a run's first documents, and queues the rest, which then go in a commit each.
import { database, dialect, transaction, type Tx } from "../../db/client";
import { afterLiveWrites } from "../../db/live-runs";
import { insertRows, query, sql } from "../../db/sql";
import { shareThread } from "../../site/share-thread";
import { insertDocuments, type SearchDocument } from "./documents";

function atOnce(): number {
  return dialect() === "sqlite" ? 2 : Infinity;
}

/** Whether `storeDocuments` queues some of a run's documents, if it has this many. */
export function isAnyQueued(documents: number): boolean {
  return documents > atOnce();
}

/** Takes the documents of each run. */
export async function storeDocuments(tx: Tx, ofRuns: readonly (readonly SearchDocument[])[]): Promise<void> {
  const queued = ofRuns.flatMap((documents) => documents.slice(atOnce()));
  await insertDocuments(
    tx,
    ofRuns.flatMap((documents) => documents.slice(0, atOnce())),
  );
  await insertRows(tx, "QueuedDocument", queued);
}

export async function addQueuedDocuments(): Promise<void> {
  const first = sql`SELECT "runKey", "number" FROM "QueuedDocument" ORDER BY "runKey", "number" LIMIT 1`;
  while ((await query(await database(), first)).length > 0) {
    await afterLiveWrites();
    await transaction(async (tx) => {
      const taken = sql`DELETE FROM "QueuedDocument" WHERE ("runKey", "number") IN (${first}) RETURNING *`;
      await insertDocuments(tx, await query<SearchDocument>(tx, taken));
    });
    await shareThread();
  }
}
