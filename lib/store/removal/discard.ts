import { transaction } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import type { RunName } from "../../evidence/run-id";
import { listTopic, runTopic } from "../../db/topics";
import { hideForPurge, purgeRuns } from "./purge";
import { lockRuns } from "../draft/lock";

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
    await hideForPurge(tx, [run.key]);
    await notifyOthers(tx, topics);
    return run.key;
  });
  notifyHere(topics);
  if (runKey !== null) await purgeRuns([runKey]);
}
