import type * as z from "zod";
import { levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { storable } from "../../db/sql";
import type { RunName } from "../../evidence/run-id";
import type { Level } from "../../levels/level";
import { scoreViewOf } from "../../reader/annotations/read";
import { scoreNamesIn } from "../../reader/annotations/score-names";
import type { ScoreName, ScoreView } from "../../reader/annotation-views";
import { runNotFound } from "../../reader/open-run";
import { scopeOf } from "../../reader/scope";
import { stepIdAt } from "../../reader/step-id-at";
import { factOfScore, type newScore, type sentScore } from "../../sources/score";
import { runDeleted } from "../../store/draft/deleted";
import { changeScores, givenScoreId, storeScores } from "../../store/scores/store";
import { writerOn } from "./target";

interface Named {
  name: string;
  step?: string | null;
}

/**
 * The ids of a person's scores that go by this name and step, as they were given or as they are listed. The two differ
 * after a mask or an erasure, and at a level that hides the step's id.
 */
async function ownScoreIds(authorId: string, run: RunName, { name, step }: Named): Promise<string[]> {
  const where = { project: run.project, runId: run.id, authorId, name: storable(name) };
  const wanted = await stepIdAt(run, step, "names");
  const ids = [givenScoreId(authorId, { name, step: step ?? undefined })];
  for (const row of await (await database()).score.findMany({ where, select: { id: true, step: true } }))
    if ((await stepIdAt(run, row.step, "names")) === wanted) ids.push(row.id);
  return ids;
}

async function removeScores({ project, id: runId }: RunName, ids: string[]): Promise<void> {
  await changeScores(project, [runId], (tx) => tx.score.deleteMany({ where: { project, runId, id: { in: ids } } }));
}

/** A person's score, which replaces their earlier one of that name on the same run or step. */
export async function giveScore(viewer: Viewer, name: RunName, given: z.infer<typeof newScore>): Promise<ScoreView> {
  const { userId, email, level } = await writerOn(viewer, name, given.step);
  levelToShow(level, "usage");
  const earlier = await ownScoreIds(userId, name, given);
  const [written] = await storeScores(name.project, [factOfScore(name.id, given)], userId);
  const where = written && { project: name.project, runId: name.id, id: written.id };
  const row = where && (await (await database()).score.findFirst({ where }));
  if (!row) throw runNotFound();
  const replaced = earlier.filter((id) => id !== row.id);
  if (replaced.length > 0) await removeScores(name, replaced);
  return scoreViewOf({ ...row, author: { email } }, level);
}

export async function takeScoreBack(viewer: Viewer, name: RunName, score: Named): Promise<void> {
  const { userId, level } = await writerOn(viewer, name, score.step);
  levelToShow(level, "usage");
  await removeScores(name, await ownScoreIds(userId, name, score));
}

/** A program's score. The reply is the same whether or not the run has come. */
export async function receiveScore(name: RunName, sent: z.infer<typeof sentScore>): Promise<void> {
  const written = await storeScores(name.project, [factOfScore(name.id, sent)]);
  if (written.length === 0) throw runDeleted(name);
}

export async function listScoreNames(viewer: Viewer, project: string, asked?: Level): Promise<{ scores: ScoreName[] }> {
  const level = (await scopeOf(viewer, { project, level: asked })).get(project) as Level;
  return { scores: await scoreNamesIn(project, level) };
}
