import type * as z from "zod";
import { levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import type { RunName } from "../../evidence/run-id";
import type { Level } from "../../levels/level";
import { scoreViewOf } from "../../reader/annotations/read";
import { scoreNamesIn } from "../../reader/annotations/score-names";
import type { ScoreName, ScoreView } from "../../reader/annotation-views";
import { runNotFound } from "../../reader/open-run";
import { scopeOf } from "../../reader/scope";
import { factOfScore, type newScore, type sentScore } from "../../sources/score";
import { runDeleted } from "../../store/draft/deleted";
import { changeScores, givenScoreId, storeScores } from "../../store/scores/store";
import { writerOn } from "./target";

/** A person's score, which replaces their earlier one of that name on the same run or step. */
export async function giveScore(viewer: Viewer, name: RunName, given: z.infer<typeof newScore>): Promise<ScoreView> {
  const { userId, email, level } = await writerOn(viewer, name, given.step);
  levelToShow(level, "usage");
  const [written] = await storeScores(name.project, [factOfScore(name.id, given)], userId);
  const where = written && { project: name.project, runId: name.id, id: written.id };
  const row = where && (await (await database()).score.findFirst({ where }));
  if (!row) throw runNotFound();
  return scoreViewOf({ ...row, author: { email } }, level);
}

export async function takeScoreBack(
  viewer: Viewer,
  name: RunName,
  score: { name: string; step?: string },
): Promise<void> {
  const { userId, level } = await writerOn(viewer, name);
  levelToShow(level, "usage");
  const where = { project: name.project, runId: name.id, id: givenScoreId(userId, score) };
  await changeScores(name.project, [name.id], (tx) => tx.score.deleteMany({ where }));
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
