// A run goes in two steps: one small commit takes it out of sight and frees its id, and later ones delete its rows.
import { setImmediate as nextTurn } from "node:timers/promises";
import { database, transaction, type Tx } from "../../db/client";
import { identifier, join, sql } from "../../db/sql";
import { countProblems } from "../../index/problems/occurrences";
import { uncountRuns } from "../../index/totals/counting";
import { deleteDocuments } from "../../index/words/documents";
import { lockRuns } from "../draft/lock";

/** The ids of runs that are being purged begin with this, which no run's own id can. */
export const DISCARDED = ".";

export const STILL_THERE = { NOT: { id: { startsWith: DISCARDED } } };

export const RUNS_AT_ONCE = 50;

export const TAKE_OVER_MS = 60_000;

const LARGE_TABLES = [
  { table: "Chunk", key: ["position"], rows: 100 },
  { table: "FileBlock", key: ["part", "path", "offset"], rows: 8 },
  { table: "Step", key: ["id"], rows: 2000 },
];

/** The runs must be locked. */
export async function hideForPurge(tx: Tx, keys: number[]): Promise<void> {
  await tx.$executeRaw(
    sql`UPDATE "Run" SET "id" = ${DISCARDED} || CAST("key" AS TEXT), "hidden" = true, "dueAt" = NULL, "isCounted" = false WHERE "key" IN (${join(keys)})`,
  );
  await countProblems(tx, keys);
  await tx.purge.createMany({ data: keys.map((runKey) => ({ runKey, dueAt: Date.now() + TAKE_OVER_MS })) });
}

/** Whether that was the last of the runs' rows. */
async function purgeSome(tx: Tx, given: number[]): Promise<boolean> {
  // Two processes that purged the same rows in different orders would deadlock.
  await lockRuns(tx, ["purge"]);
  const keys = (await tx.purge.findMany({ where: { runKey: { in: given } } })).map(({ runKey }) => runKey);
  if (keys.length === 0) return true;
  for (const { table, key, rows } of LARGE_TABLES) {
    const columns = join(["runKey", ...key].map(identifier));
    const count = await tx.$executeRaw(sql`DELETE FROM ${identifier(table)} WHERE (${columns}) IN
      (SELECT ${columns} FROM ${identifier(table)} WHERE "runKey" IN (${join(keys)}) LIMIT ${rows})`);
    if (count === rows) return false;
  }
  for (const key of keys) await deleteDocuments(tx, key);
  await uncountRuns(tx, keys);
  await tx.run.deleteMany({ where: { key: { in: keys } } });
  await tx.purge.deleteMany({ where: { runKey: { in: keys } } });
  return true;
}

/** Deletes the rows of those runs that were hidden for it, in commits small enough not to hold up ingest. */
export async function purgeRuns(keys: number[]): Promise<void> {
  do await nextTurn();
  while (!(await transaction((tx) => purgeSome(tx, keys))));
}

/** Carries out the purges that were due by `time`. Says whether there were any. */
export async function finishPurges(time: number): Promise<boolean> {
  const db = await database();
  for (let foundAny = false; ; foundAny = true) {
    const due = await db.purge.findMany({ where: { dueAt: { lte: time } }, take: RUNS_AT_ONCE });
    if (due.length === 0) return foundAny;
    await purgeRuns(due.map(({ runKey }) => runKey));
  }
}
