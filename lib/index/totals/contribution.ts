import type { Rows } from "../../db/client";
import { reaches, type Level } from "../../levels/level";
import type { Summary } from "../../outline/summary";
import { costOf, totalOf, type ModelTotals } from "../../outline/totals";
import { calledAt } from "../names";
import type { Spend } from "./figures";

export const HOUR_MS = 3_600_000;
export const DAY_HOURS = 24;
export const GROUPS = ["model", "agent", "tool"] as const;

export type Group = (typeof GROUPS)[number];

/** Samples, and traces with no AI in them, are totalled apart, so that a read can leave them out. */
export type RunClass = "own" | "sample" | "other";

/** The name that the unnamed are totalled under. */
export const NO_NAME = "";

// A larger figure is a client's mistake, and taking it away again would take its neighbours' digits with it.
const MAX_TOKENS = 1e11;
const MAX_COST = 1e14;

/** One row of the totals that a run counts in. It counts there with all of its spend, unless this gives a part. */
type Membership = [kind: string, name: string, spend?: Spend];

/** What one run adds to its project's totals. A tuple, since it is stored with every run. */
export type Contribution = [hour: number, failed: boolean, durationMs: number | null, spend: Spend, rows: Membership[]];

export const COUNTED_COLUMNS = [
  "hidden",
  "sample",
  "isOther",
  "listedAt",
  "status",
  "durationMs",
  "agent",
  "wholeAgent",
  "summary",
] as const;

export type CountedRun = Pick<Rows.Run, (typeof COUNTED_COLUMNS)[number]>;

/** A run that is named alike at every level counts once. Another counts once as cut, and once whole. */
function kindOf(runClass: RunClass, group: Group | "all", names?: "cut" | "whole"): string {
  return [runClass === "own" ? "" : runClass, group, names].filter(Boolean).join(" ");
}

/** The kinds of rows that together make a group at a level. */
export function kindsOf(classes: readonly RunClass[], group: Group | "all", level: Level): string[] {
  const names = reaches(level, "bodies") ? "whole" : "cut";
  return classes.flatMap((each) => [kindOf(each, group), ...(group === "all" ? [] : [kindOf(each, group, names)])]);
}

function countable(value: number | null, max: number): number | null {
  return value !== null && value >= 0 && value <= max ? Math.round(value) : null;
}

function spendOf(totals: readonly ModelTotals[]): Spend {
  const { usd, isPartial } = costOf(totals);
  const cost = countable(usd === null ? null : usd * 1e9, MAX_COST);
  return [
    countable(totalOf(totals, "input"), MAX_TOKENS),
    countable(totalOf(totals, "output"), MAX_TOKENS),
    cost,
    isPartial || (cost === null && totals.some(({ calls }) => calls > 0)),
  ];
}

function rowsIn(group: Group, run: CountedRun, summary: Summary, level: Level): [name: string, spend?: Spend][] {
  if (group === "agent") return [[(reaches(level, "bodies") ? run.wholeAgent : run.agent) ?? NO_NAME]];
  const { names, hasUnnamed } = calledAt(summary, group, level);
  if (group === "tool") return [...names, ...(hasUnnamed ? [NO_NAME] : [])].map((name) => [name]);

  // A model's spend is that of its own calls.
  const calls = new Map([...names, NO_NAME].map((name): [string, ModelTotals[]] => [name, []]));
  for (const entry of summary.totals)
    if (entry.calls > 0) (calls.get(entry.model ?? NO_NAME) ?? calls.get(NO_NAME))?.push(entry);
  if (!hasUnnamed && calls.get(NO_NAME)?.length === 0) calls.delete(NO_NAME);
  return Array.from(calls, ([name, totals]) => [name, spendOf(totals)]);
}

/** Null for a run that no list shows. */
export function contributionOf(run: CountedRun): Contribution | null {
  const hour = Math.floor(Date.parse(run.listedAt) / HOUR_MS);
  if (run.hidden || Number.isNaN(hour)) return null;
  const summary = JSON.parse(run.summary) as Summary;
  const runClass = run.sample ? "sample" : run.isOther ? "other" : "own";
  const rows: Membership[] = [[kindOf(runClass, "all"), ""]];
  for (const group of GROUPS) {
    const [cut, whole] = [rowsIn(group, run, summary, "usage"), rowsIn(group, run, summary, "bodies")];
    const isAlike = JSON.stringify(cut) === JSON.stringify(whole);
    for (const row of cut) rows.push([kindOf(runClass, group, isAlike ? undefined : "cut"), ...row]);
    for (const row of isAlike ? [] : whole) rows.push([kindOf(runClass, group, "whole"), ...row]);
  }
  return [hour, run.status === "failed", run.durationMs, spendOf(summary.totals), rows];
}
