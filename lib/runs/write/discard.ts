import { transaction, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { sql } from "../../db/sql";
import { uncountRun } from "../overview/counting";
import { listTopic, runTopic, type RunName } from "../run-id";
import { deleteDocuments } from "../search/documents";
import { lockRuns } from "./store";

const ROWS_AT_ONCE = { Chunk: 200, FileBlock: 20, Step: 5000 };

async function deleteSome(tx: Tx, runKey: number): Promise<number> {
  const counts = [
    await tx.$executeRaw(sql`DELETE FROM "Chunk" WHERE "runKey" = ${runKey} AND "position" IN
      (SELECT "position" FROM "Chunk" WHERE "runKey" = ${runKey} LIMIT ${ROWS_AT_ONCE.Chunk})`),
    await tx.$executeRaw(sql`DELETE FROM "FileBlock" WHERE "runKey" = ${runKey} AND ("part", "path", "offset") IN
      (SELECT "part", "path", "offset" FROM "FileBlock" WHERE "runKey" = ${runKey} LIMIT ${ROWS_AT_ONCE.FileBlock})`),
    await tx.$executeRaw(sql`DELETE FROM "Step" WHERE "runKey" = ${runKey} AND "id" IN
      (SELECT "id" FROM "Step" WHERE "runKey" = ${runKey} LIMIT ${ROWS_AT_ONCE.Step})`),
  ];
  return Math.max(...counts);
}

/** Deletes the rows of a run that is already out of sight, in commits small enough not to hold up ingest. */
export async function purgeRun(runKey: number): Promise<void> {
  while ((await transaction((tx) => deleteSome(tx, runKey))) > 0) await new Promise(setImmediate);
  await transaction(async (tx) => {
    await uncountRun(tx, runKey);
    await deleteDocuments(tx, runKey);
    await tx.run.deleteMany({ where: { key: runKey } });
  });
}

/** The ids of discarded runs begin with this, which no run's own id can. */
export const DISCARDED = ".";

/**
 * Takes a run out of the store and frees its id at once, so that it can be written again from its start.
 * With `unchanged`, a run that has been written to since that was read is left alone.
 */
export async function discardRun(name: RunName, unchanged?: { key: number; head: string }): Promise<void> {
  const topics = [runTopic(name), listTopic(name.project)];
  const runKey = await transaction(async (tx) => {
    await lockRuns(tx, [runTopic(name)]);
    const run = await tx.run.findUnique({
      where: { project_id: { project: name.project, id: name.id }, AND: unchanged },
      select: { key: true },
    });
    if (run === null) return null;
    await tx.run.update({ where: run, data: { id: DISCARDED + run.key, hidden: true, dueAt: Date.now() + 60_000 } });
    await notifyOthers(tx, topics);
    return run.key;
  });
  notifyHere(topics);
  if (runKey !== null) await purgeRun(runKey);
}
