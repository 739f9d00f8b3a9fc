// Reads that no index answers go through the runs in slices, off the thread that serves, and tell how far they are.
import { database } from "../db/client";
import { queryAside } from "../db/query-aside";
import { empty, query, sql, type Sql } from "../db/sql";
import type { RunFilter } from "./filter/query";
import type { RunsWhere } from "./filter/where";

const SLICE_RUNS = 1000;

/** A read of many short legs tells its progress this often. */
const QUIET_MS = 250;

export type Period = Pick<RunFilter, "since" | "until">;

export interface ScanShare {
  looked: number;
  total: number;
}

async function countAside(condition: Sql): Promise<number> {
  const [row] = await queryAside<{ runs: number | bigint }>(
    sql`SELECT count(*) AS "runs" FROM "Run" WHERE ${condition}`,
  );
  return Number(row?.runs);
}

/** One part of a scan. Both calls may throw, which stops the read. */
export interface Leg {
  advance(runs: number): Promise<void>;
  finish(): Promise<void>;
}

/** How far one read has come, over all of its legs. */
export class Scan {
  private readonly legs: { runs: Sql; looked: number; total?: Promise<number> }[] = [];
  private toldAt = performance.now();

  /** `check` stops the read by throwing. The runs are counted only for a `listener`. */
  constructor(
    private readonly check?: () => void,
    private readonly listener?: (progress: ScanShare) => void,
  ) {}

  /**
   * Adds the runs that meet a condition, which an index must answer, to those that lie ahead. Add every leg before
   * the first begins, or the share that is done will fall back. They are counted only if the read turns out long.
   */
  expect(runs: Sql): Leg {
    const leg = { runs, looked: 0 };
    this.legs.push(leg);
    return {
      advance: (more) => {
        leg.looked += more;
        return this.tell();
      },
      finish: async () => {
        leg.looked = Infinity;
        // After the last leg comes the result, which a listener must not give up for being late.
        const isLast = this.legs.every(({ looked }) => looked === Infinity);
        if (!isLast && performance.now() - this.toldAt > QUIET_MS) await this.tell();
      },
    };
  }

  private async tell(): Promise<void> {
    this.toldAt = performance.now();
    this.check?.();
    if (this.listener === undefined) return;
    const progress = { looked: 0, total: 0 };
    for (const leg of this.legs) {
      const total = await (leg.total ??= countAside(leg.runs));
      progress.looked += Math.min(leg.looked, total);
      progress.total += total;
    }
    this.listener(progress);
  }
}

/** The condition on a project's runs of a period. */
export function runsOf(project: string, { since, until }: Period): Sql {
  return sql`"project" = ${project} ${since === undefined ? empty : sql`AND "listedAt" >= ${since}`}
    ${until === undefined ? empty : sql`AND "listedAt" < ${until}`}`;
}

/** A term with few runs names them outright, so that there is nothing to go through. */
async function fewKeys({ terms }: RunsWhere): Promise<Sql | null> {
  for (const term of terms) {
    const some = await query(await database(), sql`${term.keys()} LIMIT ${SLICE_RUNS}`);
    if (some.length < SLICE_RUNS) return term.keys();
  }
  return null;
}

export interface Slice {
  /** On a row of "Run". */
  condition: Sql;
  /** There is no other, so it is read in place, and a small site never starts another thread. */
  isAll: boolean;
}

/** A project's runs, slice after slice from the newest. */
export async function* slicesOf(project: string, { since, until }: Period, leg?: Leg): AsyncGenerator<Slice> {
  const db = await database();
  for (let end = until, isFirst = true; ; isFirst = false) {
    const [last] = await query<{ listedAt: string }>(
      db,
      sql`SELECT "listedAt" FROM "Run" WHERE ${runsOf(project, { since, until: end })} ORDER BY "listedAt" DESC LIMIT 1 OFFSET ${SLICE_RUNS - 1}`,
    );
    const condition = runsOf(project, { since: last?.listedAt ?? since, until: end });
    yield { condition, isAll: isFirst && last === undefined };
    if (last === undefined) return;
    await leg?.advance(SLICE_RUNS);
    end = last.listedAt;
  }
}

/** The runs of `runsWhere`, slice after slice. */
export async function* slicesOfRuns(runs: RunsWhere, period: Period, leg?: Leg): AsyncGenerator<Slice> {
  const among = (keys: Sql): Sql => sql`"Run"."key" IN (${keys}) AND ${runs.where}`;
  const few = await fewKeys(runs);
  if (few !== null) return yield { condition: among(few), isAll: true };
  for (const project of runs.projects) {
    for await (const { condition, isAll } of slicesOf(project, period, leg))
      yield { condition: among(sql`SELECT "key" FROM "Run" WHERE ${condition}`), isAll };
  }
}

/** The result, or null if the read turns out to be a long scan, which a page then leaves to the browser to follow. */
export async function ifQuick<Result>(read: (scan: Scan) => Promise<Result>): Promise<Result | null> {
  const [deadline, tooSlow] = [performance.now() + 300, new Error("The scan was given up.")];
  try {
    return await read(
      new Scan(() => {
        if (performance.now() > deadline) throw tooSlow;
      }),
    );
  } catch (error) {
    if (error === tooSlow) return null;
    throw error;
  }
}
