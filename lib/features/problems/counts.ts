// Problems' runs over time, from their counts by the quarter of an hour.
import type { Temporal } from "temporal-polyfill";
import { database, type Rows } from "../../db/client";
import { empty, join, query, sql } from "../../db/sql";
import { quartersIn } from "../../index/problems/days";
import { QUARTER_MS } from "../../index/quarter";
import { logTime } from "../../outline/log-time";
import { dateIn } from "../../reader/time-zone";
import { DAY_MS } from "../../site/durations";
import { MAX_TREND_DAYS, TREND_DAYS, type ProblemQuery } from "./view";

const [EARLIEST, LATEST] = ["0000-01-01T00:00:00.000000Z", "9999-12-31T00:00:00.000000Z"];

type Counted = { problem: string; runs: number | bigint };
type DayRow = Pick<Rows.ProblemDay, "problem" | "day" | "quarters">;

/** A period as the whole quarters in it, and the runs of the two ends that are left over. */
export interface ProblemPeriod {
  project: string;
  from: number;
  to: number;
  loose: { problem: string; listedAt: string }[];
}

export async function periodOf(
  project: string,
  { since = EARLIEST, until = LATEST }: ProblemQuery,
): Promise<ProblemPeriod> {
  const first = Math.floor(Date.parse(since) / QUARTER_MS) * QUARTER_MS;
  const from = logTime(first) < since ? first + QUARTER_MS : first;
  const to = Math.floor(Date.parse(until) / QUARTER_MS) * QUARTER_MS;
  const ends: [string, string][] =
    from >= to
      ? [[since, until]]
      : [
          [since, logTime(from)],
          [logTime(to), until],
        ];
  const loose: ProblemPeriod["loose"][] = [];
  for (const [start, end] of ends.filter(([start, end]) => start < end)) {
    const runs = sql`SELECT "problem", "listedAt" FROM "Run" WHERE "project" = ${project} AND "status" = 'failed'
      AND "listedAt" >= ${start} AND "listedAt" < ${end} AND "problem" IS NOT NULL AND NOT "hidden" AND NOT "isOther"`;
    loose.push(await query(await database(), runs));
  }
  return { project, from, to, loose: loose.flat() };
}

async function daysOf(project: string, first: number, last: number, ids?: readonly string[]): Promise<DayRow[]> {
  return query(
    await database(),
    sql`SELECT "problem", "day", "quarters" FROM "ProblemDay" WHERE "project" = ${project}
        ${ids ? sql`AND "problem" IN (${join(ids)})` : empty} AND "day" BETWEEN ${first} AND ${last}`,
  );
}

/** The runs of each problem that has any in the period. */
export async function runsIn({ project, from, to, loose }: ProblemPeriod): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  const add = (problem: string, runs: number): unknown => counts.set(problem, (counts.get(problem) ?? 0) + runs);
  const [first, last] = [Math.floor(from / DAY_MS), Math.floor(to / DAY_MS)];
  const between = sql`SELECT "problem", sum("runs") AS "runs" FROM "ProblemDay"
    WHERE "project" = ${project} AND "day" > ${first} AND "day" < ${last} GROUP BY "problem"`;
  for (const { problem, runs } of await query<Counted>(await database(), between)) add(problem, Number(runs));
  for (const day of new Set([first, last])) {
    for (const row of await daysOf(project, day, day))
      for (const [at, runs] of quartersIn(row)) if (at >= from && at < to) add(row.problem, runs);
  }
  for (const { problem } of loose) add(problem, 1);
  return counts;
}

function datesOf({ since, until, zone }: ProblemQuery): Temporal.PlainDate[] {
  const last = dateIn(zone, until === undefined ? Date.now() : Date.parse(until) - 1);
  const count = since === undefined ? TREND_DAYS : dateIn(zone, Date.parse(since)).until(last).days + 1;
  const length = Math.max(1, Math.min(count, MAX_TREND_DAYS));
  return Array.from({ length }, (_, at) => last.subtract({ days: length - 1 - at }));
}

/** The period's runs of some problems, by calendar day in the asked zone. */
export async function trendsOf(
  { project, from, to, loose }: ProblemPeriod,
  ids: readonly string[],
  asked: ProblemQuery,
): Promise<{ days: string[]; trends: Map<string, number[]> }> {
  const dates = datesOf(asked);
  const startOf = (date: Temporal.PlainDate): number => date.toZonedDateTime(asked.zone).epochMilliseconds;
  const starts = dates.map(startOf);
  const [start = 0, end = 0] = [starts[0], ...dates.slice(-1).map((last) => startOf(last.add({ days: 1 })))];
  const trends = new Map(ids.map((id) => [id, dates.map(() => 0)]));
  function add(problem: string, at: number, runs: number): void {
    const [trend, day] = [trends.get(problem), starts.findLastIndex((begins) => begins <= at)];
    if (trend !== undefined && day !== -1 && at < end) trend[day] = (trend[day] ?? 0) + runs;
  }
  const rows = ids.length === 0 ? [] : await daysOf(project, Math.floor(start / DAY_MS), Math.floor(end / DAY_MS), ids);
  for (const row of rows)
    for (const [at, runs] of quartersIn(row)) if (at >= from && at < to) add(row.problem, at, runs);
  for (const { problem, listedAt } of loose) add(problem, Date.parse(listedAt), 1);
  return { days: dates.map(String), trends };
}
