// LangSmith's feedback may name a step and not its run. It waits as unplaced until a run has that step. Both sides
// write first and look second, so whichever comes later finds the other.
import { database } from "../../db/client";
import { inBatches, join, query, sql } from "../../db/sql";
import { idTerm } from "../../index/words/terms";
import type { ScoreFact } from "../../sources/score";
import { changeScores, storeScores, UNPLACED, writeScores } from "./store";

const STEPS_AT_ONCE = 500;

/** The id of the run that has a step. For a step of a deleted run it is the step's own, which has a tombstone. */
export async function runWithStep(project: string, step: string): Promise<string | undefined> {
  const db = await database();
  const own = { project_id: { project, id: step } };
  if (
    (await db.run.findUnique({ where: own, select: { id: true } })) ??
    (await db.tombstone.findUnique({ where: own }))
  )
    return step;
  const withStep = idTerm([step], [project]).keys();
  const [run] = await query<{ id: string }>(
    db,
    sql`SELECT "id" FROM "Run" WHERE "key" IN (${withStep}) AND NOT "hidden" LIMIT 1`,
  );
  return run?.id;
}

async function place(project: string, step: string): Promise<void> {
  const runId = await runWithStep(project, step);
  if (runId === undefined) return;
  await changeScores(project, [UNPLACED, runId], async (tx) => {
    const where = { project, runId: UNPLACED, step };
    const waiting = await tx.score.findMany({ where });
    await tx.score.deleteMany({ where });
    await writeScores(
      tx,
      project,
      waiting.map((row) => ({ ...row, runId, step: step === runId ? null : step })),
    );
  });
}

/** Gives the scores that wait for any of these steps to their runs. */
export async function placeScores(project: string, steps: Iterable<string>): Promise<void> {
  for (const batch of inBatches([...steps], STEPS_AT_ONCE)) {
    const awaited = await query<{ step: string }>(
      await database(),
      sql`SELECT DISTINCT "step" FROM "Score" WHERE "project" = ${project} AND "runId" = ${UNPLACED} AND "step" IN (${join(batch)})`,
    );
    for (const { step } of awaited) await place(project, step);
  }
}

/** Finds each score's run first, so that words which the run does not keep are never written, even for a moment. */
async function withRuns(project: string, scores: readonly ScoreFact[]): Promise<ScoreFact[]> {
  const runs = new Map<string | undefined, string | undefined>();
  for (const { runId, step } of scores)
    if (runId === undefined && step && !runs.has(step)) runs.set(step, await runWithStep(project, step));
  return scores.map((score) => {
    const runId = score.runId === undefined ? runs.get(score.step) : undefined;
    return runId === undefined ? score : { ...score, runId, step: score.step === runId ? undefined : score.step };
  });
}

/** `storeScores` for a program's scores, of which some may name no run. */
export async function storeLooseScores(project: string, sent: readonly ScoreFact[]): Promise<void> {
  const scores = await withRuns(project, sent);
  await storeScores(project, scores);
  await placeScores(project, new Set(scores.flatMap(({ runId, step }) => (runId === undefined && step) || [])));
}
