// Keeps the problems in step with the runs, in the commit that changes one. A run that never failed costs nothing here.
import { dialect, type Rows, type Tx } from "../../db/client";
import { inBatches, insertRows, join, query, sql, storable } from "../../db/sql";
import { variantOf } from "../../outline/triage/variant";
import { ProblemChange } from "./problem-change";

const RUNS_AT_ONCE = 1000;

type FailedRun = Pick<Rows.Run, "key" | "project" | "listedAt" | "heardAt" | "error" | "agent" | "errorClass"> & {
  problem: string;
  step: string | null;
  release: string | null;
  user: string | null;
};

/** Those of some runs that a list shows under a problem. */
async function failedRuns(tx: Tx, keys: number[]): Promise<FailedRun[]> {
  const label = (kind: string): unknown =>
    sql`(SELECT min("value") FROM "Label" WHERE "runKey" = "Run"."key" AND "kind" = ${kind})`;
  return query(
    tx,
    sql`SELECT "key", "project", "problem", "listedAt", "heardAt", "error", "agent", "failedStep" AS "step", "errorClass",
               ${label("release")} AS "release", ${label("user")} AS "user"
        FROM "Run" WHERE "key" IN (${join(keys)}) AND "problem" IS NOT NULL AND NOT "hidden" AND NOT "isOther"`,
  );
}

function occurrenceOf(run: FailedRun, before: Rows.Occurrence | undefined, isImported: boolean): Rows.Occurrence {
  const { key, project, problem, listedAt, heardAt, error, errorClass, release, user } = run;
  // Old failures that are imported today do not bring back a problem that has been resolved since.
  const arrivedAt = isImported ? Math.min(heardAt, Date.parse(listedAt) || 0) : heardAt;
  const variant = (error && storable(variantOf(error, errorClass))) || null;
  return {
    runKey: Number(key),
    project,
    problem,
    listedAt,
    seenAt: before?.seenAt ?? arrivedAt,
    variant,
    release,
    user,
  };
}

function isSame(now: Rows.Occurrence, before: Rows.Occurrence): boolean {
  return (["problem", "listedAt", "variant", "release", "user"] as const).every((key) => now[key] === before[key]);
}

async function countSome(tx: Tx, keys: number[], imported: ReadonlySet<number>): Promise<void> {
  const stored = await query<Rows.Occurrence>(tx, sql`SELECT * FROM "Occurrence" WHERE "runKey" IN (${join(keys)})`);
  const gone = new Map(stored.map((occurrence) => [Number(occurrence.runKey), occurrence]));
  const come: [Rows.Occurrence, FailedRun][] = [];
  for (const run of await failedRuns(tx, keys)) {
    const before = gone.get(Number(run.key));
    const now = occurrenceOf(run, before, imported.has(Number(run.key)));
    if (before !== undefined && isSame(now, before)) gone.delete(now.runKey);
    else come.push([now, run]);
  }
  if (gone.size === 0 && come.length === 0) return;

  if (dialect() !== "sqlite") await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('runglass problems'))`;
  const changes = new Map<string, ProblemChange>();
  function count(occurrence: Rows.Occurrence, sign: 1 | -1): ProblemChange {
    const { project, problem } = occurrence;
    const change = changes.get(`${project} ${problem}`) ?? new ProblemChange(project, problem);
    changes.set(`${project} ${problem}`, change);
    change.count(occurrence, sign);
    return change;
  }
  for (const occurrence of gone.values()) count(occurrence, -1);
  for (const [occurrence, { agent, step, errorClass }] of come)
    count(occurrence, 1).names = { agent, step, errorClass };

  if (gone.size > 0) await query(tx, sql`DELETE FROM "Occurrence" WHERE "runKey" IN (${join([...gone.keys()])})`);
  await insertRows(
    tx,
    "Occurrence",
    come.map(([occurrence]) => occurrence),
  );
  for (const change of changes.values()) await change.store(tx);
}

/** Call it with the runs locked, once their rows and labels are as they will be committed. */
export async function countProblems(tx: Tx, keys: readonly number[], imported: readonly number[] = []): Promise<void> {
  for (const batch of inBatches(keys, RUNS_AT_ONCE)) await countSome(tx, batch, new Set(imported));
}
