import type { Rows, Tx } from "../../db/client";
import { inBatches, join, query, sql } from "../../db/sql";

type InThread = Pick<Rows.Run, "thread" | "listedAt" | "paused" | "resumes">;

/** Whether a write can change how a pause in the run's thread came out. */
export function bearsOnWaits(row: InThread, stored: InThread | null): boolean {
  const hasMoved = row.thread !== stored?.thread || row.listedAt !== stored.listedAt || row.resumes !== stored.resumes;
  return row.thread !== null && (row.paused || hasMoved);
}

/**
 * The next run of its thread ends a paused run's wait, whichever of the two was stored first. If that run brings a new
 * message in place of a decision, nobody gave the approval.
 */
export async function endWaits(tx: Tx, threads: readonly string[]): Promise<void> {
  if (threads.length === 0) return;
  const paused = await query<{ key: number; status: string; outcome: string | null }>(
    tx,
    sql`SELECT "key", "status", (
          SELECT CASE WHEN "next"."resumes" = FALSE THEN 'cancelled' ELSE 'completed' END FROM "Run" AS "next"
          WHERE "next"."thread" = "Run"."thread" AND "next"."project" = "Run"."project" AND "next"."listedAt" > "Run"."listedAt"
            AND COALESCE("next"."parentRun", '') <> "Run"."id"
          ORDER BY "next"."listedAt" LIMIT 1) AS "outcome"
        FROM "Run" WHERE "thread" IN (${join([...new Set(threads)])}) AND "paused"`,
  );
  for (const outcome of ["completed", "cancelled"]) {
    const keys = paused.filter((run) => run.outcome === outcome && run.status !== outcome).map(({ key }) => key);
    for (const batch of inBatches(keys, 5000)) {
      await query(tx, sql`UPDATE "Run" SET "status" = ${outcome} WHERE "paused" AND "key" IN (${join(batch)})`);
    }
  }
}
