import * as z from "zod";
import type { Level } from "../../levels/level";
import { runFilter } from "../../reader/filter/query";
import { BY_SCORE } from "../../reader/filter/score";

export const SORTS = ["time", "duration", "tokens", "cost"] as const;

export type Sort = (typeof SORTS)[number];

export const SORT_LEVELS: Record<Sort, Level> = { time: "names", duration: "names", tokens: "usage", cost: "usage" };

/** Which runs, and in what order. */
export const orderedRuns = runFilter.extend({
  starred: z.enum(["true"]).optional().describe("Only the runs that you have starred."),
  sort: z
    .string()
    .max(300)
    .regex(new RegExp(`^(?:${SORTS.join("|")}|score\\..+)$`), `must be one of ${SORTS.join(", ")} or ${BY_SCORE}NAME`)
    .default("time")
    .describe(`One of ${SORTS.join(", ")}, or ${BY_SCORE}NAME. Runs whose figure is unknown or hidden come last.`),
  order: z.enum(["desc", "asc"]).default("desc"),
});

export const runQuery = orderedRuns.extend({
  limit: z.coerce.number("must be a whole number from 1 to 200").int().min(1).max(200).default(50),
  cursor: z.string().max(1000).optional().describe("The next_cursor of the page before."),
});

export type OrderedRuns = z.infer<typeof orderedRuns>;
export type RunQuery = z.infer<typeof runQuery>;
