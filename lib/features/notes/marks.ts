import { actorOf, record } from "../../access/audit-log";
import { requireAdmin } from "../../access/change";
import { levelToShow } from "../../access/levels";
import type { Viewer } from "../../access/viewer";
import { database, transaction } from "../../db/client";
import { upsertRows } from "../../db/sql";
import { sha256 } from "../../evidence/hash";
import type { RunName } from "../../evidence/run-id";
import type { Level } from "../../levels/level";
import { notesAt, scoresAt } from "../../reader/annotations/read";
import type { RunMarks } from "../../reader/annotation-views";
import { holdRun, writerOn } from "./target";

/** An open page asks for this again and again. It shows no words, so it is not on the record of reads. */
export async function getMarks(viewer: Viewer, name: RunName, asked?: Level): Promise<RunMarks> {
  const { userId, level: own } = await writerOn(viewer, name);
  const level = levelToShow(own, asked);
  const [db, run] = [await database(), { project: name.project, runId: name.id }];
  return {
    starred: (await db.star.count({ where: { ...run, userId } })) > 0,
    kept: (await db.keptRun.count({ where: run })) > 0,
    revision: sha256(JSON.stringify([await notesAt(name, level), await scoresAt(name, level)])).slice(0, 16),
  };
}

/** A star is its owner's alone. */
export async function setStarred(viewer: Viewer, name: RunName, isStarred: boolean): Promise<void> {
  const star = { project: name.project, runId: name.id, userId: (await writerOn(viewer, name)).userId };
  await transaction(async (tx) => {
    await holdRun(tx, name);
    await (isStarred ? upsertRows(tx, "Star", Object.keys(star), [star]) : tx.star.deleteMany({ where: star }));
  });
}

export async function setKept(viewer: Viewer, name: RunName, isKept: boolean): Promise<void> {
  await writerOn(viewer, name);
  requireAdmin(viewer);
  const run = { project: name.project, runId: name.id };
  await transaction(async (tx) => {
    await holdRun(tx, name);
    if ((await tx.keptRun.count({ where: run })) === Number(isKept)) return;
    await (isKept ? tx.keptRun.create({ data: run }) : tx.keptRun.deleteMany({ where: run }));
    await record(tx, actorOf(viewer), [
      { action: isKept ? "run.keep" : "run.release", project: name.project, subject: name.id },
    ]);
  });
}
