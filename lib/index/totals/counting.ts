// Keeps the Total table. An append only marks its run; the marked runs are counted later, many at a time.
import { database, dialect, transaction, type Rows, type Tx } from "../../db/client";
import { empty, identifier, inBatches, join, query, sql, upsertRows, type Sql } from "../../db/sql";
import { Figures } from "./figures";
import { COUNTED_COLUMNS, DAY_HOURS, contributionOf, type CountedRun, type Contribution } from "./contribution";

const RUNS_AT_ONCE = 250;
const TOTALS_AT_ONCE = 100;
const TOTAL_KEY = ["project", "hours", "kind", "start", "value"];

type TotalKey = Omit<Rows.Total, "figures">;

function nameOf({ project, hours, kind, start, value }: TotalKey): string {
  return `${project} ${hours} ${kind}:${start} ${value}`;
}

function valuesOf(totals: readonly TotalKey[]): Sql {
  const rows = totals.map(
    ({ project, hours, kind, start, value }) =>
      sql`(${project}, CAST(${hours} AS INTEGER), ${kind}, CAST(${start} AS INTEGER), ${value})`,
  );
  return sql`(VALUES ${join(rows)}) AS "wanted" CROSS JOIN "Total" WHERE "project" = "column1" AND "hours" = "column2"
    AND "kind" = "column3" AND "start" = "column4" AND "value" = "column5"`;
}

/** Changes to the totals, gathered so that each row is written once. */
export class TotalChanges {
  private readonly changes = new Map<string, { key: TotalKey; figures: Figures }>();

  add(project: string, contribution: Contribution | null, sign: 1 | -1): void {
    if (contribution === null) return;
    const [hour, failed, durationMs, spend, rows] = contribution;
    for (const [kind, value, spent = spend] of rows)
      this.changeOf({ project, hours: 1, kind, start: hour, value }).count(sign, failed, durationMs, spent);
  }

  private changeOf(key: TotalKey): Figures {
    const name = nameOf(key);
    const change = this.changes.get(name) ?? { key, figures: new Figures() };
    this.changes.set(name, change);
    return change.figures;
  }

  async store(tx: Tx): Promise<void> {
    for (const { key, figures } of [...this.changes.values()])
      this.changeOf({ ...key, hours: DAY_HOURS, start: Math.floor(key.start / DAY_HOURS) * DAY_HOURS }).add(figures);
    for (const batch of inBatches([...this.changes.values()], TOTALS_AT_ONCE)) {
      const stored = await query<Rows.Total>(tx, sql`SELECT "Total".* FROM ${valuesOf(batch.map(({ key }) => key))}`);
      for (const row of stored) this.changes.get(nameOf(row))?.figures.addStored(row.figures);
      const kept = batch.filter(({ figures }) => figures.sums.runs > 0);
      await upsertRows(
        tx,
        "Total",
        TOTAL_KEY,
        kept.map(({ key, figures }) => ({ ...key, figures: figures.toStored() })),
      );
      // A deleted run leaves no name behind.
      for (const { key, figures } of batch) if (figures.sums.runs <= 0) await tx.total.deleteMany({ where: key });
    }
  }
}

async function lockTotals(tx: Tx): Promise<void> {
  if (dialect() !== "sqlite") await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('runglass totals'))`;
}

function countedContribution({ counted }: Pick<Rows.Run, "counted">): Contribution | null {
  return JSON.parse(counted ?? "null") as Contribution | null;
}

async function countSome(tx: Tx, marked: Sql): Promise<number> {
  await lockTotals(tx);
  // A run that is being written is left for the next time, so counting never waits for an append.
  const runs = await query<CountedRun & Pick<Rows.Run, "key" | "project" | "counted">>(
    tx,
    sql`SELECT "key", "project", "counted", ${join(COUNTED_COLUMNS.map(identifier))} FROM ${marked}
        LIMIT ${RUNS_AT_ONCE} ${dialect() === "sqlite" ? empty : sql`FOR NO KEY UPDATE SKIP LOCKED`}`,
  );
  if (runs.length === 0) return 0;

  const changes = new TotalChanges();
  const shares = runs.map((run) => {
    const contribution = contributionOf(run);
    const counted = JSON.stringify(contribution);
    if (counted !== run.counted) {
      changes.add(run.project, countedContribution(run), -1);
      changes.add(run.project, contribution, 1);
    }
    return sql`(CAST(${run.key} AS BIGINT), ${counted})`;
  });
  await changes.store(tx);
  await tx.$executeRaw(
    sql`UPDATE "Run" SET "isCounted" = TRUE, "counted" = "column2" FROM (VALUES ${join(shares)}) AS "shares" WHERE "key" = "column1"`,
  );
  return runs.length;
}

/** Brings the totals up to date, of one project or of all. */
export async function countRuns(project?: string): Promise<void> {
  const marked = sql`"Run" WHERE "isCounted" = FALSE ${project === undefined ? empty : sql`AND "project" = ${project}`}`;
  const [backlog] = await (
    await database()
  ).$queryRaw<{ runs: number | bigint }[]>(sql`SELECT count(*) AS "runs" FROM ${marked}`);
  // No more than were waiting, so that steady ingest cannot keep a reader here.
  for (let left = Number(backlog?.runs); left > 0; left -= RUNS_AT_ONCE) {
    if ((await transaction((tx) => countSome(tx, marked))) < RUNS_AT_ONCE) return;
    await new Promise(setImmediate);
  }
}

/** Takes runs out of the totals, in the transaction that deletes their rows. */
export async function uncountRuns(tx: Tx, keys: number[]): Promise<void> {
  await lockTotals(tx);
  const changes = new TotalChanges();
  for (const run of await tx.run.findMany({ where: { key: { in: keys } }, select: { project: true, counted: true } }))
    changes.add(run.project, countedContribution(run), -1);
  await changes.store(tx);
}
