import type { Rows, Tx } from "../db/client";
import { query, sql } from "../db/sql";
import type { CallUsage } from "../outline/step-event";
import { countedUsage } from "../outline/tally/tallied-step";
import { countUsage, emptyTotals, MAX_MODELS, type PricedUsage } from "../outline/totals";
import type { RunIndexer } from "./indexer";
import type { IndexedStep } from "./steps";

// A price is dollars for a million tokens, and a cost is billionths of a dollar.
const COST_UNITS_PER_PRICE = 1000;

const SNAPSHOT_DATE = /-20\d\d-?\d\d-?\d\d$/;

export type Counted = Pick<CallUsage, "model" | "input" | "output" | "cacheRead" | "cacheWrite">;

/** Input includes the cached tokens, and each token is priced once. */
function costAt(price: Rows.OwnPrice, counted: Counted): number {
  const [read, written] = [counted.cacheRead ?? 0, counted.cacheWrite ?? 0];
  const fresh = Math.max(0, (counted.input ?? 0) - read - written);
  const cached = read * (price.cacheRead ?? price.input) + written * (price.cacheWrite ?? price.input);
  return Math.round((fresh * price.input + cached + (counted.output ?? 0) * price.output) * COST_UNITS_PER_PRICE);
}

/** A program asks for `gpt-4o`, and a snapshot such as `gpt-4o-2024-08-06` answers. One price serves both. */
export function undatedNameOf(model: string): string {
  return model.replace(SNAPSHOT_DATE, "");
}

/** Gives the cost of some tokens at an admin's price, or undefined for a model that has none. */
export async function ownPricing(tx: Tx): Promise<(counted: Counted) => number | undefined> {
  const rows = await query<Rows.OwnPrice>(tx, sql`SELECT * FROM "OwnPrice"`);
  const prices = new Map<string | null, Rows.OwnPrice>(rows.map((row) => [row.model, row]));
  return (counted) => {
    const price = prices.get(counted.model) ?? prices.get(counted.model && undatedNameOf(counted.model));
    return price === undefined || (counted.input === null && counted.output === null)
      ? undefined
      : costAt(price, counted);
  };
}

/** An admin's price outranks the call's own, and is for every tier. */
export function costOfCall(
  usage: PricedUsage,
  ownCostOf: (counted: Counted) => number | undefined,
): { cost: number | null; mayBeDearer: boolean } {
  const own = ownCostOf(usage);
  return { cost: own ?? usage.cost, mayBeDearer: own === undefined && usage.lacksTier === "dearer" };
}

/** Gives each priced model an entry of its own, where a run has so many that the rest are counted together. */
async function countApart(tx: Tx, { summary: { totals }, steps, isRepriced }: RunIndexer): Promise<void> {
  const rows = await query<Pick<Rows.OwnPrice, "model">>(tx, sql`SELECT "model" FROM "OwnPrice"`);
  const priced = new Set(rows.map(({ model }) => model));
  // A price has any number of snapshots, and a summary must stay small.
  const room = 2 * MAX_MODELS + priced.size - totals.length;
  if (priced.size === 0 || room <= 0) return;
  const apart = new Set(totals.map(({ model }) => model));
  const missingIn = (some: Iterable<IndexedStep>): string[] =>
    [...new Set(Array.from(some, (step) => countedUsage(step)?.model ?? null))].filter(
      (model): model is string =>
        model !== null && !apart.has(model) && (priced.has(model) || priced.has(undatedNameOf(model))),
    );
  // Only a new price is a reason to look beyond the steps that have just changed.
  if (!isRepriced && missingIn(steps.changed).length === 0) return;

  const all = await steps.withUsage();
  const missing = new Set<string | null>(missingIn(all).slice(0, room));
  totals.push(...Array.from(missing, emptyTotals));
  for (const step of all) {
    const usage = countedUsage(step);
    if (usage === null || !missing.has(usage.model)) continue;
    countUsage(totals, { ...usage, model: null }, -1);
    countUsage(totals, usage, 1);
  }
}

/** An own price is flat, so it applies to a run's sums, and a change of it needs no log to be read. */
export async function applyOwnPrices(tx: Tx, runs: readonly RunIndexer[]): Promise<void> {
  for (const run of runs) if (run.summary.totals.length >= MAX_MODELS) await countApart(tx, run);
  const totals = runs.flatMap(({ summary }) => summary.totals);
  if (totals.length === 0) return;
  const ownCostOf = await ownPricing(tx);
  for (const entry of totals) {
    const { model, input, output, cacheRead, cacheWrite } = entry;
    entry.ownCost = ownCostOf({
      model,
      input: input[1] > 0 ? input[0] : null,
      output: output[1] > 0 ? output[0] : null,
      cacheRead: cacheRead[0],
      cacheWrite: cacheWrite[0],
    });
  }
}
