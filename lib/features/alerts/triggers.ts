// What each kind of alert notices in some runs that have changed.
import { database, type Rows } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { logTime } from "../../outline/log-time";
import { matchingRuns } from "../../reader/filter/where";
import { problemStateOf, storedProblems } from "../../reader/problem-view";
import { filterOfView } from "../../reader/saved-views";
import { dateIn } from "../../reader/time-zone";
import { HOUR_MS } from "../../site/durations";
import { RATE_RUNS, type AlertKind } from "./kinds";
import type { ActiveAlert } from "./standing";

const SUM_AGAIN_MS = 60_000;

export type Detail =
  | { is: "problem"; problem: string; hasReturned: boolean }
  | { is: "rate"; failed: number; runs: number }
  | { is: "cost"; date: string; usd: number }
  | { is: "run" };

/** An alert tells of each subject once. */
export interface Notice {
  subject: string;
  runKey: number | null;
  detail: Detail;
}

/** What an alert keeps from one check to the next. */
export interface Memory {
  /** The latest runs to end, and whether each failed. */
  ended?: [runKey: number, hasFailed: boolean][];
  /** The hour in which a rate was last told, and whether it has passed the limit again since. */
  rate?: { hour: number; isOwed: boolean };
  /** A day's cost is no more than this: its sum at one time, and every run that has been seen since. */
  ceiling?: { date: string; usd: number; at: number };
}

export type ChangedRun = Pick<
  Rows.Run,
  "key" | "status" | "problem" | "listedAt" | "costUsd" | "isOther" | "heardAt"
> & {
  /** Its sender has just written to it. Otherwise only time has passed, or it was given a score. */
  isFresh: boolean;
  /** When its present wait began, if it waits. */
  waitsSince: string | null;
};

type Trigger = (alert: ActiveAlert, runs: readonly ChangedRun[], memory: Memory) => Promise<Notice[]>;

function ofRun(runKey: number): Notice {
  return { subject: `run ${runKey}`, runKey, detail: { is: "run" } };
}

const newProblem: Trigger = async ({ project, createdAt }, runs) => {
  const [db, notices] = [await database(), [] as Notice[]];
  for (const id of new Set(runs.flatMap(({ problem }) => problem ?? []))) {
    const [problem] = await storedProblems(project, id);
    const state = problem && problemStateOf(problem);
    if (problem === undefined || state === "resolved" || state === "ignored") continue;
    const its = sql`FROM "Occurrence" WHERE "project" = ${project} AND "problem" = ${id}`;
    const [first] = await query<{ at: number }>(db, sql`SELECT min("seenAt") AS "at" ${its}`);
    const hasReturned = state === "returned";
    if (!hasReturned && (first?.at ?? 0) < createdAt) continue;

    const keys = join(runs.flatMap(({ key, problem }) => (problem === id ? key : [])));
    const [run] = await query<{ runKey: number }>(
      db,
      sql`SELECT "runKey" FROM "Occurrence" WHERE "runKey" IN (${keys}) AND "seenAt" > ${problem.decidedAt ?? 0} ORDER BY "runKey" LIMIT 1`,
    );
    const subject = `problem ${id} ${problem.decidedAt ?? "new"}`;
    if (run) notices.push({ subject, runKey: Number(run.runKey), detail: { is: "problem", problem: id, hasReturned } });
  }
  return notices;
};

/**
 * By order of arrival, so that a sender's clock has no say. It tells when the limit is passed, at most once an hour. A
 * second rise within that hour is told in the next, if it lasts.
 */
const failureRate: Trigger = async ({ limit }, runs, memory) => {
  const ended = new Map(memory.ended);
  const failed = (): number => [...ended.values()].filter(Boolean).length;
  const isOver = (): boolean => ended.size >= RATE_RUNS.fewest && 100 * failed() > (limit ?? 0) * ended.size;
  let [wasOver, hasPassed] = [isOver(), memory.rate?.isOwed ?? false];
  for (const { key, status, isFresh, isOther } of runs) {
    if (!isFresh || isOther || status === "stalled") continue;
    ended.set(key, status === "failed");
    if (ended.size > RATE_RUNS.latest) ended.delete(ended.keys().next().value as number);
    hasPassed ||= !wasOver && isOver();
    wasOver = isOver();
  }
  memory.ended = [...ended];
  const [hour, isOwed] = [Math.floor(Date.now() / HOUR_MS), hasPassed && wasOver];
  if (!isOwed || memory.rate?.hour === hour) {
    memory.rate &&= { ...memory.rate, isOwed };
    return [];
  }
  memory.rate = { hour, isOwed: false };
  const detail: Detail = { is: "rate", failed: failed(), runs: ended.size };
  return [{ subject: `rate ${hour}`, runKey: null, detail }];
};

/** A run counts on the day that it began, as in the overview. */
const dailyCost: Trigger = async ({ id: alertId, project, limit, timeZone }, runs, memory) => {
  const [db, zone, notices] = [await database(), timeZone ?? "UTC", [] as Notice[]];
  const days = new Map<string, { at: number; added: number }>();
  for (const { listedAt, costUsd } of runs) {
    const at = Date.parse(listedAt);
    if (!costUsd || Number.isNaN(at)) continue;
    const date = dateIn(zone, at).toString();
    days.set(date, { at, added: (days.get(date)?.added ?? 0) + costUsd });
  }
  for (const [date, { at, added }] of days) {
    const [{ ceiling }, subject] = [memory, `cost ${date}`];
    const isRecent = ceiling?.date === date && Date.now() - ceiling.at < SUM_AGAIN_MS;
    if (isRecent && (ceiling.usd += added) <= (limit ?? 0)) continue;
    if ((await db.alertNotice.count({ where: { alertId, subject } })) > 0) continue;

    const startOf = (days: number): string =>
      logTime(dateIn(zone, at).add({ days }).toZonedDateTime(zone).epochMilliseconds);
    const [sum] = await query<{ usd: number | null }>(
      db,
      sql`SELECT sum("costUsd") AS "usd" FROM "Run" WHERE "project" = ${project} AND "listedAt" >= ${startOf(0)}
          AND "listedAt" < ${startOf(1)} AND NOT "hidden" AND NOT "sample" AND NOT "isOther"`,
    );
    const usd = Math.round((sum?.usd ?? 0) * 1e9) / 1e9;
    memory.ceiling = { date, usd, at: Date.now() };
    if (usd > (limit ?? 0)) notices.push({ subject, runKey: null, detail: { is: "cost", date, usd } });
  }
  return notices;
};

const savedView: Trigger = async ({ project, level, view }, runs) => {
  const keys = runs.map(({ key }) => key);
  return view === null ? [] : (await matchingRuns(new Map([[project, level]]), filterOfView(view), keys)).map(ofRun);
};

/** A run that goes on and then asks again needs someone again. */
const waiting: Trigger = async (_alert, runs) =>
  runs
    .filter(({ status, isFresh, isOther }) => status === "waiting" && isFresh && !isOther)
    .map(({ key, waitsSince }) => ({ ...ofRun(key), subject: `run ${key} ${waitsSince}` }));

/** Each silence counts: a run that recovered from one may die in the next. */
const stalled: Trigger = async (_alert, runs) =>
  runs
    .filter(({ status, isOther }) => status === "stalled" && !isOther)
    .map(({ key, heardAt }) => ({ ...ofRun(key), subject: `run ${key} ${heardAt}` }));

export const TRIGGERS: Readonly<Record<AlertKind, Trigger>> = {
  new_problem: newProblem,
  failure_rate: failureRate,
  daily_cost: dailyCost,
  waiting,
  stalled,
  view: savedView,
};
