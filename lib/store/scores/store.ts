// Scores are outside the log. They name their run by project and id, so they may come before it, and outlive a rewrite.
import { transaction, type Rows, type Tx } from "../../db/client";
import { labelHash } from "../../db/label-hash";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { siteSecrets } from "../../db/site-secrets";
import { inBatches, storable, upsertRows } from "../../db/sql";
import { listTopic, runTopic } from "../../db/topics";
import { sha256 } from "../../evidence/hash";
import { checkAlertsFor } from "../../index/problems/alert-checks";
import { maskText } from "../../masking/text";
import type { Secrets } from "../../site/secrets";
import type { ScoreFact } from "../../sources/score";
import { lockRuns } from "../draft/lock";
import { keptRuns, keptScore } from "./kept";

export const SCORES_AT_ONCE = 200;

/** The `runId` of a score whose step no run has yet. */
export const UNPLACED = "";

/** A hash, since a sender's id may be content. No program's id can meet a person's. */
export function sentScoreId(id: string): string {
  return sha256(`sent ${id}`);
}

/** A person has one score of each name on a run or a step. */
export function givenScoreId(authorId: string, { name, step }: Pick<ScoreFact, "name" | "step">): string {
  return sha256(`given ${JSON.stringify([authorId, name, step])}`);
}

function idOf(secrets: Secrets, project: string, score: ScoreFact, authorId: string | null): string {
  if (authorId !== null) return givenScoreId(authorId, score);
  const { id, name, step, value, label, comment } = score;
  // The row outlives its words, so its id must not confirm a guess at them.
  return sentScoreId(id ?? labelHash(secrets, project, "score", JSON.stringify([name, step, value, label, comment])));
}

function kept(text: string | undefined): string | null {
  return text === undefined ? null : storable(maskText(text));
}

export function scoreRowOf(secrets: Secrets, project: string, score: ScoreFact, authorId: string | null): Rows.Score {
  const { value } = score;
  return {
    project,
    runId: score.runId ?? UNPLACED,
    id: idOf(secrets, project, score, authorId),
    step: kept(score.step),
    name: storable(maskText(score.name)),
    type: value === undefined ? "label" : typeof value,
    number: value === undefined ? null : Number(value),
    authorId,
    createdAt: Date.now(),
    label: kept(score.label),
    comment: kept(score.comment),
  };
}

/** Commits a change to the scores of some runs, and tells open lists. */
export async function changeScores<Result>(
  project: string,
  runIds: readonly string[],
  change: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  const topics = [listTopic(project)];
  // On SQLite they cannot be loaded from inside the transaction.
  await siteSecrets();
  const result = await transaction(async (tx) => {
    // So that a deletion comes wholly before or after.
    await lockRuns(
      tx,
      runIds.map((id) => runTopic({ project, id })),
    );
    await notifyOthers(tx, topics);
    const changed = await change(tx);
    const where = { project, id: { in: [...runIds] } };
    // A stale run is counted once its index has been rebuilt.
    await tx.run.updateMany({ where: { ...where, isStale: false }, data: { isCounted: false } });
    // A saved view may ask for a score, so its alerts look at these runs again.
    const runs = await tx.run.findMany({ where, select: { key: true } });
    await checkAlertsFor(
      tx,
      runs.map(({ key }) => key),
    );
    return changed;
  });
  notifyHere(topics);
  return result;
}

/** Gives the rows that it wrote, which leave out those of deleted runs. */
export async function writeScores(tx: Tx, project: string, rows: readonly Rows.Score[]): Promise<Rows.Score[]> {
  const deleted = await tx.tombstone.findMany({ where: { project, id: { in: rows.map(({ runId }) => runId) } } });
  const runOf = await keptRuns(
    tx,
    await siteSecrets(),
    project,
    rows.map(({ runId }) => runId),
  );
  const wanted: Rows.Score[] = [];
  for (const row of rows)
    if (!deleted.some(({ id }) => id === row.runId)) wanted.push(await keptScore(tx, runOf(row.runId), row));
  // PostgreSQL refuses a statement that writes one row twice.
  const distinct = [...new Map(wanted.map((row) => [`${row.runId}/${row.id}`, row])).values()];
  await upsertRows(tx, "Score", ["project", "runId", "id"], distinct, ["createdAt"]);
  return distinct;
}

/** The one way in for every score, a person's if `authorId` is given. Gives the rows that it wrote. */
export async function storeScores(
  project: string,
  scores: readonly ScoreFact[],
  authorId: string | null = null,
): Promise<Rows.Score[]> {
  const written: Rows.Score[] = [];
  const secrets = await siteSecrets();
  for (const batch of inBatches(scores, SCORES_AT_ONCE)) {
    const rows = batch.map((score) => scoreRowOf(secrets, project, score, authorId));
    const runIds = rows.map(({ runId }) => runId);
    written.push(...(await changeScores(project, runIds, (tx) => writeScores(tx, project, rows))));
  }
  return written;
}
