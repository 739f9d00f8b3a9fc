import type { Rows, Tx } from "../../db/client";
import { query, sql } from "../../db/sql";
import type { ModelTotals } from "../../outline/totals";

// A price is dollars for a million tokens, and a cost is billionths of a dollar.
const COST_UNITS_PER_PRICE = 1000;

/** Input includes the cached tokens, and each token is priced once. */
function costAt(price: Rows.OwnPrice, { input, output, cacheRead, cacheWrite }: ModelTotals): number {
  const fresh = Math.max(0, input[0] - cacheRead[0] - cacheWrite[0]);
  const cached = cacheRead[0] * (price.cacheRead ?? price.input) + cacheWrite[0] * (price.cacheWrite ?? price.input);
  return Math.round((fresh * price.input + cached + output[0] * price.output) * COST_UNITS_PER_PRICE);
}

/** An own price is flat, so it applies to a run's sums, and a change of it needs no log to be read. */
export async function applyOwnPrices(tx: Tx, totals: readonly ModelTotals[]): Promise<void> {
  if (totals.length === 0) return;
  const prices = new Map(
    (await query<Rows.OwnPrice>(tx, sql`SELECT * FROM "OwnPrice"`)).map((row) => [row.model, row]),
  );
  for (const entry of totals) {
    const price = entry.model === null ? undefined : prices.get(entry.model);
    entry.ownCost = price && costAt(price, entry);
  }
}
