// Reads that no index answers go through the runs in slices, off the thread that serves, and tell how far they are.
import { database } from "../db/client";
import { queryAside } from "../db/query-aside";
import { empty, query, sql, type Sql } from "../db/sql";
import type { RunFilter } from "./filter/query";
import type { RunsWhere } from "./filter/where";

/** A slice of this many runs takes some tens of milliseconds, which is how long another scan waits for its turn. */
const SLICE_RUNS = 5000;

/** So few are read in place, and a small site never starts the thread. */
const FIRST_SLICE_RUNS = 1000;

export interface Progress {
  looked: number;
  total: number;
}

export async function countAside(condition: Sql): Promise<number> {
  const [row] = await queryAside<{ runs: number | bigint }>(
    sql`SELECT count(*) AS "runs" FROM "Run" WHERE ${condition}`,
  );
  return Number(row?.runs);
}

/** How far one read has come, over all of its parts. The listener may throw, which stops the read. */
export class Scan {
  private looked = 0;
  private total = 0;

  constructor(private readonly listener?: (progress: Progress) => void) {}

  /** Adds the runs that meet a condition, which an index must answer, to those that lie ahead. */
  async expect(condition: Sql): Promise<void> {
    if (this.listener === undefined) return;
    const runs = await countAside(condition);
    this.total += runs;
  }

  advance(runs: number): void {
    this.looked += runs;
    this.listener?.({ looked: Math.min(this.looked, this.total), total: this.total });
  }
}

/** A term with few runs names them outright, so that there is nothing to go through. */
async function fewKeys({ terms }: RunsWhere): Promise<Sql | null> {
  for (const term of terms) {
    const some = await query(await database(), sql`${term.keys()} LIMIT ${FIRST_SLICE_RUNS}`);
    if (some.length < FIRST_SLICE_RUNS) return term.keys();
  }
  return null;
}

/**
 * The rows of a statement over the runs of `runsWhere`, slice after slice, for the caller to add up. `select` is given
 * the condition on "Run" for one slice.
 */
export async function* scanRuns<Row>(
  runs: RunsWhere,
  { since, until }: Pick<RunFilter, "since" | "until">,
  select: (where: Sql) => Sql,
  scan = new Scan(),
): AsyncGenerator<Row[]> {
  const db = await database();
  const among = (keys: Sql): Sql => select(sql`"Run"."key" IN (${keys}) AND ${runs.where}`);
  const few = await fewKeys(runs);
  if (few !== null) return yield await query<Row>(db, among(few));

  const from = (start?: string): Sql => (start === undefined ? empty : sql`AND "listedAt" >= ${start}`);
  for (const project of runs.projects) {
    for (let end = until, isFirst = true; ; isFirst = false) {
      const before = sql`"project" = ${project} ${end === undefined ? empty : sql`AND "listedAt" < ${end}`}`;
      const size = isFirst ? FIRST_SLICE_RUNS : SLICE_RUNS;
      const [last] = await query<{ listedAt: string }>(
        db,
        sql`SELECT "listedAt" FROM "Run" WHERE ${before} ${from(since)} ORDER BY "listedAt" DESC LIMIT 1 OFFSET ${size - 1}`,
      );
      const statement = among(sql`SELECT "key" FROM "Run" WHERE ${before} ${from(last?.listedAt ?? since)}`);
      yield isFirst ? await query<Row>(db, statement) : await queryAside<Row>(statement);
      if (last === undefined) break;
      if (isFirst) await scan.expect(sql`${before} ${from(since)}`);
      scan.advance(size);
      end = last.listedAt;
    }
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
