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

/** Leaves out the runs that an admin keeps past retention. */
export async function withoutKept<Run extends { id: string }>(tx: Tx, project: string, runs: Run[]): Promise<Run[]> {
  const kept = await tx.keptRun.findMany({ where: { project, runId: { in: runs.map(({ id }) => id) } } });
  return runs.filter(({ id }) => !kept.some(({ runId }) => runId === id));
}

export async function keptRunKeys(tx: Tx, project: string): Promise<Set<number>> {
  const rows = await query<{ key: number | bigint }>(
    tx,
    sql`SELECT "key" FROM "Run" WHERE "project" = ${project} AND "id" IN (SELECT "runId" FROM "KeptRun" WHERE "project" = ${project})`,
  );
  return new Set(rows.map(({ key }) => Number(key)));
}
