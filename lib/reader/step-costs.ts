import * as z from "zod";
import { levelToShow } from "../access/levels";
import type { Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import { query, sql } from "../db/sql";
import type { Level } from "../levels/level";
import { countedUsage } from "../outline/tally/tallied-step";
import type { CallCosts } from "../outline/tree/sums";
import { indexedStepOf } from "../index/steps";
import { costOfCall, ownPricing } from "../index/own-prices";
import type { RunName } from "../evidence/run-id";
import { openRun } from "./open-run";

export const stepCosts = z.object({
  costs: z
    .array(z.tuple([z.number(), z.number()]))
    .describe("For each priced model call, where its end stands among the run's events, and its cost in dollars."),
  may_be_dearer: z.array(z.number()).describe("The places of those calls to which higher rates may apply."),
  cost_usd: z.number().nullable().describe("Of the whole run."),
});

export type StepCosts = z.infer<typeof stepCosts>;

/** The costs that the run's total is made of. Steps are named by position, since a span id can be above the level. */
export async function getStepCosts(
  viewer: Viewer,
  name: RunName,
  { level: asked, from }: { level?: Level; from: number },
): Promise<StepCosts> {
  const { row, view, level } = await openRun(viewer, name, asked);
  levelToShow(level, "usage");
  return { ...(await costsFrom(row.key, from)), cost_usd: view.cost_usd ?? null };
}

export async function costsFrom(runKey: number, from: number): Promise<CallCosts> {
  const rows = await query<Rows.Step>(
    await database(),
    sql`SELECT * FROM "Step" WHERE "runKey" = ${runKey} AND "usage" IS NOT NULL AND "endAt" >= ${from} ORDER BY "endAt"`,
  );
  const ownCostOf = await ownPricing(await database());
  const priced: CallCosts = { costs: [], may_be_dearer: [] };
  for (const row of rows) {
    const counted = countedUsage(indexedStepOf(row));
    if (counted === null || row.endAt === null) continue;
    const { cost, mayBeDearer } = costOfCall(counted, ownCostOf);
    if (cost !== null) priced.costs.push([row.endAt, cost / 1e9]);
    if (mayBeDearer) priced.may_be_dearer.push(row.endAt);
  }
  return priced;
}
