import * as z from "zod";
import type { Level } from "../../levels/level";
import { runFilter } from "../../reader/filter/query";

export const SORTS = ["time", "duration", "tokens", "cost"] as const;

export type Sort = (typeof SORTS)[number];

export const SORT_LEVELS: Record<Sort, Level> = { time: "names", duration: "names", tokens: "usage", cost: "usage" };

/** Which runs, and in what order. */
export const orderedRuns = runFilter.extend({
  sort: z.enum(SORTS).default("time").describe("Runs whose figure is unknown or hidden come last."),
  order: z.enum(["desc", "asc"]).default("desc"),
});

export const runQuery = orderedRuns.extend({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().max(1000).optional().describe("The next_cursor of the page before."),
});

export type OrderedRuns = z.infer<typeof orderedRuns>;
export type RunQuery = z.infer<typeof runQuery>;
