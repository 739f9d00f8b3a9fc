// What each kind of alert notices in some runs that have changed.
import { database, type Rows } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { matchingRuns } from "../../reader/filter/where";
import { problemStateOf, storedProblems, type StoredProblem } from "../../reader/problem-view";
import { filterOfView } from "../../reader/saved-views";
import { dateIn } from "../../reader/time-zone";
import { HOUR_MS } from "../../site/durations";
import { costOfDay, zoneOf } from "./day-cost";
import type { AlertKind } from "./kinds";
import { isOver, rateOf, withRun, type EndedRun } from "./rate";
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
  /** It is kept only so that its subject is never told. */
  isOld?: true;
}

/** What an alert keeps from one check to the next. */
export interface Memory {
  ended?: EndedRun[];
  /** Whether the rate has passed the limit since it was last told. */
  rate?: { isOwed: boolean };
  /** A day's cost is no more than this: its sum at one time, and every run that has been seen since. */
  ceiling?: { date: string; usd: number; at: number };
}

export function memoryOf({ memory }: Rows.Alert): Memory {
  return JSON.parse(memory ?? "{}") as Memory;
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

/** A problem is new once, and returns once after each time that it is resolved. */
export function subjectOfProblem({ id, decidedAt }: Pick<StoredProblem, "id" | "decidedAt">): string {
  return `problem ${id} ${decidedAt ?? "new"}`;
}

export function subjectOfDay({ limit }: ActiveAlert, date: string): string {
  return `cost ${date} ${limit}`;
}

export async function hasNoticed({ id: alertId }: ActiveAlert, subject: string): Promise<boolean> {
  return (await (await database()).alertNotice.count({ where: { alertId, subject } })) > 0;
}

export function isUnsettled(problem: StoredProblem): boolean {
  return ["open", "returned"].includes(problemStateOf(problem));
}

const newProblem: Trigger = async ({ project, createdAt }, runs) => {
  const [db, notices] = [await database(), [] as Notice[]];
  for (const id of new Set(runs.flatMap(({ problem }) => problem ?? []))) {
    const [problem] = await storedProblems(project, id);
    if (problem === undefined) continue;
    const hasReturned = problemStateOf(problem) === "returned";
    const detail: Detail = { is: "problem", problem: id, hasReturned };
    const its = sql`FROM "Occurrence" WHERE "project" = ${project} AND "problem" = ${id}`;
    const [first] = await query<{ at: number }>(db, sql`SELECT min("seenAt") AS "at" ${its}`);
    // Once retention has taken its first runs, nothing else says that it is older than the alert.
    const isOld = (first?.at ?? 0) < createdAt;
    if (isOld) notices.push({ subject: subjectOfProblem({ id, decidedAt: null }), runKey: null, detail, isOld });
    if (!isUnsettled(problem) || (isOld && !hasReturned)) continue;

    const keys = join(runs.flatMap(({ key, problem }) => (problem === id ? key : [])));
    const [run] = await query<{ runKey: number }>(
      db,
      sql`SELECT "runKey" FROM "Occurrence" WHERE "runKey" IN (${keys}) AND "seenAt" > ${problem.decidedAt ?? 0} ORDER BY "runKey" LIMIT 1`,
    );
    if (run) notices.push({ subject: subjectOfProblem(problem), runKey: Number(run.runKey), detail });
  }
  return notices;
};

/** It tells when the limit is passed, at most once an hour. A second rise within that hour is told in the next, if it lasts. */
const failureRate: Trigger = async (alert, runs, memory) => {
  const { limit } = alert;
  let ended = memory.ended ?? [];
  let [wasOver, hasPassed] = [isOver(rateOf(ended), limit), memory.rate?.isOwed ?? false];
  for (const { key, status, heardAt, isFresh, isOther } of runs) {
    if (!isFresh || isOther || status === "stalled") continue;
    ended = withRun(ended, [key, status === "failed", heardAt]);
    const isOverNow = isOver(rateOf(ended), limit);
    hasPassed ||= !wasOver && isOverNow;
    wasOver = isOverNow;
  }
  memory.ended = ended;
  const [subject, isOwed] = [`rate ${Math.floor(Date.now() / HOUR_MS)}`, hasPassed && wasOver];
  const mustWait = isOwed && (await hasNoticed(alert, subject));
  memory.rate = { isOwed: mustWait };
  return isOwed && !mustWait ? [{ subject, runKey: null, detail: { is: "rate", ...rateOf(ended) } }] : [];
};

const dailyCost: Trigger = async (alert, runs, memory) => {
  const [{ limit }, notices] = [alert, [] as Notice[]];
  const days = new Map<string, number>();
  for (const { listedAt, costUsd } of runs) {
    const at = Date.parse(listedAt);
    if (!costUsd || Number.isNaN(at)) continue;
    const date = dateIn(zoneOf(alert), at).toString();
    days.set(date, (days.get(date) ?? 0) + costUsd);
  }
  for (const [date, added] of days) {
    const [{ ceiling }, subject] = [memory, subjectOfDay(alert, date)];
    const isRecent = ceiling?.date === date && Date.now() - ceiling.at < SUM_AGAIN_MS;
    if (isRecent && (ceiling.usd += added) <= (limit ?? 0)) continue;
    if (await hasNoticed(alert, subject)) continue;

    const usd = await costOfDay(alert, date);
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
