import type { Rows, Tx } from "../../db/client";
import { runTopic } from "../../db/topics";
import { lockRuns } from "../draft/lock";
import { STILL_THERE } from "../removal/purge";

export type CurrentRun = Pick<Rows.Run, "key" | "project" | "id" | "heardAt">;

const select = { key: true, project: true, id: true, heardAt: true };

/** The runs that had these keys, of which an erasure may have given some a new one since. */
export async function currentRuns(db: Tx, project: string, keys: number[]): Promise<CurrentRun[]> {
  const same = await db.run.findMany({ where: { key: { in: keys }, ...STILL_THERE }, select });
  if (same.length === keys.length) return same;
  return [...same, ...(await db.run.findMany({ where: { project, formerKey: { in: keys }, ...STILL_THERE }, select }))];
}

/** The same, as they stand under their locks. */
export async function lockCurrentRuns(tx: Tx, project: string, keys: number[]): Promise<CurrentRun[]> {
  await lockRuns(tx, (await currentRuns(tx, project, keys)).map(runTopic));
  return currentRuns(tx, project, keys);
}
