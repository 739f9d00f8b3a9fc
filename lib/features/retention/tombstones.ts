import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "../../access/audit-log";
import { noteDeletion } from "../../access/change";
import { database, transaction, type Prisma, type Tx } from "../../db/client";
import { notifyHere, notifyOthers } from "../../db/notifications";
import { releaseObjects } from "../../db/objects";
import { upsertRows } from "../../db/sql";
import type { RunName } from "../../evidence/run-id";
import { listTopic, runTopic } from "../../db/topics";
import { lockRuns } from "../../store/draft/lock";
import { hideForPurge, RUNS_AT_ONCE } from "../../store/removal/purge";
import { runsChosen, type Selection } from "./selection";

type Found = RunName & { key: number };

const FOUND_AT_ONCE = 5000;

/** The audit log is for every admin, so it names no end user and no tag. */
function recordOf(chosen: Selection, runs: number): { subject?: string; detail: string } {
  const count = `${runs} ${runs === 1 ? "run" : "runs"}`;
  switch (chosen.by) {
    case "run":
      return { subject: chosen.value, detail: count };
    case "user":
      return { detail: `${count} of one end user` };
    case "tag":
      return { detail: `${count} with one tag` };
    case "age":
      return { detail: `${count} older than ${chosen.days} ${chosen.days === 1 ? "day" : "days"}` };
    case "project":
      return { detail: `${count}, all that the project had` };
  }
}

/** Judged again under the runs' locks, so of two processes that found the same run only one buries it. */
async function buryBatch(tx: Tx, where: Prisma.RunWhereInput, found: Found[]): Promise<Found[]> {
  await lockRuns(tx, found.map(runTopic));
  const runs = await tx.run.findMany({
    where: { ...where, key: { in: found.map(({ key }) => key) } },
    select: { key: true, project: true, id: true },
  });
  if (runs[0] === undefined) return runs;
  const tombstones = runs.map(({ project, id }) => ({ project, id }));
  await upsertRows(tx, "Tombstone", ["project", "id"], tombstones);
  const ids = runs.map(({ id }) => id);
  await noteDeletion(tx, runs[0].project);
  await tx.shareLink.deleteMany({ where: { projectName: runs[0].project, runId: { in: ids } } });
  await releaseObjects(tx, runs.map(runTopic));
  await hideForPurge(
    tx,
    runs.map(({ key }) => key),
  );
  return runs;
}

/**
 * Takes a project's chosen runs out of sight for good, and gives how many. Each commit brings one audit entry up to
 * date, so the record is right wherever the work is cut short.
 */
export async function buryRuns(actor: Actor, chosen: Selection, project: string): Promise<number> {
  const db = await database();
  const where = runsChosen(chosen, project);
  let total = 0;
  let entryId: number | undefined;

  const record = async (tx: Tx): Promise<void> => {
    const data = { ...actor, action: "runs.delete", project, ...recordOf(chosen, total) };
    const entry =
      entryId === undefined ? tx.auditEntry.create({ data }) : tx.auditEntry.update({ where: { id: entryId }, data });
    entryId = (await entry).id;
  };

  for (;;) {
    const found = await db.run.findMany({ where, select: { key: true, project: true, id: true }, take: FOUND_AT_ONCE });
    for (let from = 0; from < found.length; from += RUNS_AT_ONCE) {
      const topics = await transaction(async (tx) => {
        const runs = await buryBatch(tx, where, found.slice(from, from + RUNS_AT_ONCE));
        total += runs.length;
        if (runs.length > 0) await record(tx);
        const topics = [...runs.map(runTopic), listTopic(project)];
        await notifyOthers(tx, topics);
        return topics;
      });
      notifyHere(topics);
      await nextTurn();
    }
    if (found.length < FOUND_AT_ONCE) return total;
  }
}
