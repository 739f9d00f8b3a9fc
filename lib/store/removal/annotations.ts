// What people and programs have said of runs. It goes with a deletion, and its words go with an erasure.
import type { Tx } from "../../db/client";
import { query, sql, type Sql } from "../../db/sql";
import type { RunName } from "../../evidence/run-id";
import type { Secrets } from "../../site/secrets";
import { stepHashOf } from "../draft/step-hashes";
import { isRowByPlace } from "../log/row-by-place";

export async function removeAnnotations(tx: Tx, project: string, runIds: string[]): Promise<void> {
  const where = { project, runId: { in: runIds } };
  await tx.inboxItem.deleteMany({ where });
  await tx.note.deleteMany({ where });
  await tx.score.deleteMany({ where });
  await tx.star.deleteMany({ where });
  await tx.keptRun.deleteMany({ where });
}

/** The replies to a note at `bodies` are at `bodies` too. A step whose id may be content goes by its hash from now on. */
export async function eraseAnnotations(tx: Tx, run: RunName, secrets: Secrets): Promise<void> {
  const where = { project: run.project, runId: run.id };
  const links = { projectName: run.project, runId: run.id };
  await tx.note.deleteMany({ where: { ...where, level: "bodies" } });
  await tx.score.updateMany({ where, data: { label: null, comment: null } });
  // It usually says whom the link is for.
  await tx.shareLink.updateMany({ where: links, data: { label: null } });
  const onSteps = { where: { ...where, step: { not: null } }, select: { step: true } };
  const named = [...(await tx.note.findMany(onSteps)), ...(await tx.score.findMany(onSteps))];
  named.push(...(await tx.shareLink.findMany({ ...onSteps, where: { ...links, step: { not: null } } })));
  for (const step of new Set(named.map((row) => row.step as string))) {
    const hash = stepHashOf(secrets, run, step);
    if (hash === undefined || (await isRowByPlace(tx, run, step))) continue;
    await tx.note.updateMany({ where: { ...where, step }, data: { step: hash } });
    await tx.score.updateMany({ where: { ...where, step }, data: { step: hash } });
    await tx.shareLink.updateMany({ where: { ...links, step }, data: { step: hash } });
  }
}

/** The scores from before a time whose run never came. */
function waitingScores(project: string, before: number): Sql {
  return sql`"project" = ${project} AND "createdAt" < CAST(${before} AS DOUBLE PRECISION)
    AND NOT EXISTS (SELECT 1 FROM "Run" WHERE "Run"."project" = ${project} AND "Run"."id" = "Score"."runId")`;
}

export async function removeWaitingScores(tx: Tx, project: string, before: number): Promise<void> {
  await query(tx, sql`DELETE FROM "Score" WHERE ${waitingScores(project, before)}`);
}

export async function eraseWaitingScores(tx: Tx, project: string, before: number): Promise<void> {
  await query(
    tx,
    sql`UPDATE "Score" SET "label" = NULL, "comment" = NULL
      WHERE COALESCE("label", "comment") IS NOT NULL AND ${waitingScores(project, before)}`,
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
