// A program changes or takes back a score by the id that it gave it.
import { database, type Rows } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import type { ScoreFact, ScoreValue } from "../../sources/score";
import { storeLooseScores } from "./place";
import { changeScores, sentScoreId } from "./store";

async function findSent(project: string, id: string): Promise<Rows.Score[]> {
  return (await database()).score.findMany({ where: { project, id: sentScoreId(id) } });
}

/** The stored score with what an update gives in place of what it had. */
function updated(row: Rows.Score, id: string, update: ScoreValue): ScoreFact {
  const stored = row.number === null ? undefined : row.type === "boolean" ? row.number === 1 : row.number;
  return {
    phase: "score",
    runId: row.runId || undefined,
    step: row.step ?? undefined,
    id,
    name: row.name,
    value: update.value ?? stored,
    label: update.label ?? row.label ?? undefined,
    comment: update.comment ?? row.comment ?? undefined,
  };
}

export async function updateSentScore(project: string, id: string, update: ScoreValue): Promise<void> {
  const rows = await findSent(project, id);
  // Not a 404, which LangSmith's clients retry for minutes.
  if (rows.length === 0) throw new Refusal(400, "no_such_score", "No score has this id. Send the score first.");
  await storeLooseScores(
    project,
    rows.map((row) => updated(row, id, update)),
  );
}

export async function removeSentScore(project: string, id: string): Promise<void> {
  const runIds = (await findSent(project, id)).map(({ runId }) => runId);
  await changeScores(project, runIds, (tx) => tx.score.deleteMany({ where: { project, id: sentScoreId(id) } }));
}
