// What people and programs have said of runs. It goes with a deletion, and stays through a rewrite.
import type { Tx } from "../../db/client";
import { query, sql } from "../../db/sql";

export async function removeAnnotations(tx: Tx, project: string, runIds: string[]): Promise<void> {
  const where = { project, runId: { in: runIds } };
  await tx.inboxItem.deleteMany({ where });
  await tx.note.deleteMany({ where });
  await tx.score.deleteMany({ where });
  await tx.star.deleteMany({ where });
  await tx.keptRun.deleteMany({ where });
}

/** The scores from before a time whose run never came. */
export async function removeWaitingScores(tx: Tx, project: string, before: number): Promise<void> {
  await query(
    tx,
    sql`DELETE FROM "Score" WHERE "project" = ${project} AND "createdAt" < CAST(${before} AS DOUBLE PRECISION)
      AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."project" = ${project} AND "Run"."id" = "Score"."runId")`,
  );
}
