import type { Tx } from "../../db/client";
import { inBatches, join, query, sql } from "../../db/sql";
import { TRAITS, type Source } from "../../sources/source";

export function isImported({ source, head }: { source: Source; head: { isImported?: true } }): boolean {
  return TRAITS[source].isImported || head.isImported === true;
}

/** The last spans of a trace often come a moment after its root, and may change what failed. */
export const CHECK_AFTER_MS = 2000;

/** Has the alerts of these runs' projects look at them shortly. Call it in the commit that changes the runs. */
export async function checkAlertsFor(tx: Tx, keys: readonly number[]): Promise<void> {
  for (const batch of inBatches(keys, 5000)) {
    // A check that is under way sees from the changed time that it has to be made again.
    await query(
      tx,
      sql`INSERT INTO "AlertCheck" ("runKey", "dueAt")
          SELECT "key", CAST(${Date.now() + CHECK_AFTER_MS} AS DOUBLE PRECISION) FROM "Run"
          WHERE "key" IN (${join(batch)}) AND EXISTS (SELECT 1 FROM "Alert" WHERE "Alert"."project" = "Run"."project")
          ON CONFLICT ("runKey") DO UPDATE SET "dueAt" = "AlertCheck"."dueAt" + 1`,
    );
  }
}
