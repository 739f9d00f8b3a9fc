import type { Doubt } from "./doubts";
import { isShort, type CallUsage } from "./step-event";
import { MIN_CACHED_PROMPT } from "./tokens";

export interface PricedUsage extends CallUsage {
  /** In billionths of a dollar: whole numbers add up the same in any order. Null if the model has no price. */
  cost: number | null;
  /** It was priced at ordinary rates, since the table lacks those of its tier, or its tier is not known. */
  lacksTier?: "cheaper" | "dearer";
}

const FIGURES = ["input", "output", "cacheRead", "cacheWrite", "cost"] as const;

export type Figure = (typeof FIGURES)[number];

/** The counted calls of one model. Each figure is a sum and how many calls reported it, since unknown is not zero. */
export interface ModelTotals extends Record<Figure, [sum: number, reports: number]> {
  model: string | null;
  calls: number;
  /** Of those, how many may have read from a cache without saying so. */
  blindCalls?: number;
  /** How many leave cached tokens out of their input, or stand for an unknown number of calls. */
  shortCalls?: number;
  /** How many were priced at ordinary rates, though their tier is cheaper or dearer. */
  cheaperCalls?: number;
  dearerCalls?: number;
  /** The cost of all the calls at an admin's own price, which then stands in for `cost`. Read both through `costOf`. */
  ownCost?: number;
}

/** The calls of any further model count with those that name none, which bounds a run's summary. */
export const MAX_MODELS = 100;

export function emptyTotals(model: string | null): ModelTotals {
  return { model, calls: 0, input: [0, 0], output: [0, 0], cacheRead: [0, 0], cacheWrite: [0, 0], cost: [0, 0] };
}

function entryFor(totals: ModelTotals[], model: string | null): ModelTotals {
  const known = totals.find((entry) => entry.model === model);
  if (known !== undefined) return known;
  if (model !== null && totals.length >= MAX_MODELS) return entryFor(totals, null);
  const entry = emptyTotals(model);
  totals.push(entry);
  return entry;
}

/** These providers cache a long prompt unasked, and say in every reply how much of it was cached. */
const CACHES_UNASKED =
  /(?:^|[/.])(?:gpt-(?:4o|4\.\d|[5-9])|o[1-9]\b|deepseek-(?:chat|reasoner|v)|grok-|gemini-(?:2\.5|[3-9]))/i;

function isBlind({ model, input, cacheRead, reportedCost, cost }: PricedUsage): boolean {
  const isFromTokens = cacheRead === null && reportedCost === undefined && Boolean(cost);
  return isFromTokens && (input ?? 0) >= MIN_CACHED_PROMPT && CACHES_UNASKED.test(model ?? "");
}

export function countUsage(totals: ModelTotals[], usage: PricedUsage, sign: 1 | -1): void {
  const entry = entryFor(totals, usage.model);
  entry.calls += sign;
  if (isBlind(usage)) entry.blindCalls = (entry.blindCalls ?? 0) + sign;
  if (isShort(usage)) entry.shortCalls = (entry.shortCalls ?? 0) + sign;
  if (usage.lacksTier) entry[`${usage.lacksTier}Calls`] = (entry[`${usage.lacksTier}Calls`] ?? 0) + sign;
  for (const figure of FIGURES) {
    const value = usage[figure];
    if (value !== null) entry[figure] = [entry[figure][0] + sign * value, entry[figure][1] + sign];
  }
}

export function totalOf(totals: readonly ModelTotals[], figure: Figure): number | null {
  const reported = totals.filter((entry) => entry[figure][1] > 0);
  const total = reported.reduce((sum, entry) => sum + entry[figure][0], 0);
  return reported.length > 0 && Number.isFinite(total) ? total : null;
}

/** Why the cost may be too high. An admin's price is for every tier. */
export function costDoubtsOf(totals: readonly ModelTotals[]): Doubt[] {
  const doubts: Doubt[] = [];
  if (totals.some(({ blindCalls }) => blindCalls)) doubts.push("cache");
  if (totals.some(({ cheaperCalls, ownCost }) => cheaperCalls && ownCost === undefined)) doubts.push("tier");
  return doubts;
}

export function callsWithTokens({ input, output }: ModelTotals): number {
  return Math.max(input[1], output[1]);
}

/** The cost is partial where any call has no price, none for its dearer tier, or did not report all its tokens. */
export function costOf(totals: readonly ModelTotals[]): { usd: number | null; isPartial: boolean } {
  const priced = totals.map((entry): ModelTotals =>
    entry.ownCost === undefined ? entry : { ...entry, cost: [entry.ownCost, callsWithTokens(entry)] },
  );
  const cost = totalOf(priced, "cost");
  return {
    usd: cost === null ? null : cost / 1e9,
    isPartial:
      cost !== null &&
      priced.some(
        (entry) =>
          entry.cost[1] < entry.calls || entry.shortCalls || (entry.dearerCalls && entry.ownCost === undefined),
      ),
  };
}
