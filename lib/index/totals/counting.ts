// Keeps the Total table. An append only marks its run; the marked runs are counted later, many at a time.
import { database, dialect, transaction, type Rows, type Tx } from "../../db/client";
import { packJson } from "../../db/pack";
import { asBytes, empty, identifier, join, query, sql, type Sql } from "../../db/sql";
import { afterLiveWrites, isAnyRunWatched } from "../../db/live-runs";
import { sha256 } from "../../evidence/hash";
import { shareThread } from "../../site/share-thread";
import { writerThreads } from "../../site/writer-threads";
import { TotalChanges } from "./changes";
import {
  COUNTED_COLUMNS,
  COUNTED_LABELS,
  contributionOf,
  countedContribution,
  withScores,
  type CountedRun,
  type Contribution,
} from "./contribution";
import { firstLabel } from "./first-label";
import { groupsOf, regroup } from "./groups";
import { nodeLabelsOf, relabelNodes } from "./node-labels";
import { readSteps } from "./run-steps";
import { readScores } from "./scores";

const RUNS_AT_ONCE = 100;
// A watched run's next write waits for the commit.
const RUNS_AT_ONCE_WHILE_WATCHED = 16;
const STEPS_AT_ONCE = 2000;
// Working out one run cannot be interrupted, and takes about a millisecond for 50 steps.
const LONG_RUN_STEPS = 1000;

type MarkedRun = CountedRun &
  Pick<Rows.Run, "key" | "project" | "counted" | "head" | "thread"> & { user: string | null };

async function lockTotals(tx: Tx): Promise<void> {
  if (dialect() !== "sqlite") await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('runglass totals'))`;
}

function readMarked(db: Tx, keys: readonly number[], suffix: Sql = empty): Promise<MarkedRun[]> {
  const labels = [...COUNTED_LABELS, "user" as const].map((kind) => sql`${firstLabel(kind)} AS ${identifier(kind)}`);
  return query(
    db,
    sql`SELECT "key", "project", "counted", "head", "thread", ${join([...COUNTED_COLUMNS.map(identifier), ...labels])}
        FROM "Run" WHERE "key" IN (${join(keys)}) AND NOT "isCounted" ${suffix}`,
  );
}

function stateOf(run: MarkedRun): string {
  return JSON.stringify([
    run.head,
    run.summary && sha256(run.summary),
    run.thread,
    run.user,
    ...[...COUNTED_COLUMNS, ...COUNTED_LABELS].map((column) => column === "summary" || run[column]),
  ]);
}

/** Reading a run's steps takes long, so it is done before the commit. A run that changed meanwhile stays marked. */
export async function countSome(keys: readonly number[]): Promise<void> {
  const db = await database();
  const runs = await readMarked(db, keys);
  const keyOf = ({ key }: MarkedRun): number => Number(key);
  const steps = await readSteps(db, runs.filter(({ hidden }) => !hidden).map(keyOf));
  const worked = new Map<number, { state: string; contribution: Contribution | null }>();
  for (const run of runs) {
    await shareThread();
    worked.set(keyOf(run), { state: stateOf(run), contribution: contributionOf(run, steps.get(keyOf(run)) ?? []) });
  }
  if (worked.size === 0) return;

  await afterLiveWrites();
  await transaction(async (tx) => {
    await lockTotals(tx);
    const changes = new TotalChanges();
    // A run that is being written is left for the next time, so counting never waits for an append.
    const lock = dialect() === "sqlite" ? empty : sql`FOR NO KEY UPDATE SKIP LOCKED`;
    const grouped: Rows.GroupedRun[] = [];
    const labels: Rows.Label[] = [];
    const held = await readMarked(tx, [...worked.keys()], lock);
    if (held.length === 0) return;
    // Whoever changes a score marks its run, and so waits for this commit.
    const scores = await readScores(tx, held.map(keyOf));
    const values = held.map((run) => {
      const { state, contribution: read = null } = worked.get(keyOf(run)) ?? {};
      const contribution = run.hidden ? null : withScores(run, read, scores.get(keyOf(run)) ?? []);
      const counted = contribution && packJson(contribution);
      grouped.push(...groupsOf(run, contribution));
      labels.push(...nodeLabelsOf(run, contribution));
      if (counted === null || run.counted === null || Buffer.compare(counted, run.counted) !== 0) {
        changes.add(run.project, countedContribution(run), -1);
        changes.add(run.project, contribution, 1);
      }
      return sql`(CAST(${run.key} AS BIGINT), ${asBytes(counted)}, ${state === stateOf(run) ? sql`TRUE` : sql`FALSE`})`;
    });
    await changes.store(tx);
    await regroup(tx, held.map(keyOf), grouped);
    await relabelNodes(tx, held.map(keyOf), labels);
    await query(
      tx,
      sql`UPDATE "Run" SET "counted" = "column2", "isCounted" = "column3" FROM (VALUES ${join(values)}) AS "worked" WHERE "key" = "column1"`,
    );
  });
}

/** Only the runs that are waiting now, so that steady ingest cannot keep a reader here. */
async function countMarked(which: Sql): Promise<void> {
  const marked = await query<Pick<Rows.Run, "key" | "steps">>(
    await database(),
    sql`SELECT "key", "steps" FROM "Run" WHERE "isCounted" = FALSE AND ${which}`,
  );
  const { delegate } = writerThreads();
  let [keys, steps, isHeavy] = [[] as number[], 0, false];
  for (const run of marked) {
    keys.push(Number(run.key));
    steps += run.steps;
    isHeavy ||= run.steps >= LONG_RUN_STEPS;
    const most = isAnyRunWatched() ? RUNS_AT_ONCE_WHILE_WATCHED : RUNS_AT_ONCE;
    if (keys.length < most && steps < STEPS_AT_ONCE && run !== marked.at(-1)) continue;
    await (delegate?.("countSome", [keys], { isHeavy }) ?? countSome(keys));
    [keys, steps, isHeavy] = [[], 0, false];
  }
}

/** Brings some projects' totals up to date, for a read. */
export async function countRunsOf(projects: readonly string[]): Promise<void> {
  if (projects.length > 0) await countMarked(sql`"project" IN (${join(projects)})`);
}

/** Keeps the backlog short. A long run that is still going would be read whole each time, so it waits for a reader. */
export function countRuns(): Promise<void> {
  return countMarked(sql`("steps" < ${STEPS_AT_ONCE} OR "status" <> 'running' OR "hidden")`);
}

/** Takes runs out of the totals, in the transaction that deletes their rows. */
export async function uncountRuns(tx: Tx, keys: number[]): Promise<void> {
  await lockTotals(tx);
  const changes = new TotalChanges();
  for (const run of await tx.run.findMany({ where: { key: { in: keys } }, select: { project: true, counted: true } }))
    changes.add(run.project, countedContribution(run), -1);
  await changes.store(tx);
  await regroup(tx, keys, []);
}
