import type { Rows } from "../../db/client";
import type { Summary } from "../../outline/summary";
import { costOf, totalOf, type ModelTotals } from "../../outline/totals";
import type { Spend } from "./figures";

export const HOUR_MS = 3_600_000;
export const DAY_HOURS = 24;
export const GROUPS = ["model", "agent", "tool"] as const;

export type Group = (typeof GROUPS)[number];

// A larger figure is a client's mistake, and taking it away again would take its neighbours' digits with it.
const MAX_TOKENS = 1e11;
const MAX_COST = 1e14;

/** What one run adds to its project's totals. A tuple, since it is stored with every run. */
export type Contribution = [
  hour: number,
  failed: boolean,
  durationMs: number | null,
  spend: Spend,
  agent: string | null,
  tools: string[],
  /** A model's spend is that of its own calls. */
  models: [name: string, spend: Spend][],
];

export type CountedRun = Pick<Rows.Run, "hidden" | "listedAt" | "status" | "durationMs" | "agent" | "summary">;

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

/** Null for a run that no list shows. */
export function contributionOf(run: CountedRun): Contribution | null {
  const hour = Math.floor(Date.parse(run.listedAt) / HOUR_MS);
  if (run.hidden || Number.isNaN(hour)) return null;
  const { totals, models, tools } = JSON.parse(run.summary) as Summary;
  const byModel = models.map((name): [string, Spend] => [name, spendOf(totals.filter(({ model }) => model === name))]);
  return [hour, run.status === "failed", run.durationMs, spendOf(totals), run.agent, tools, byModel];
}
