import * as z from "zod";
import { LEVELS, type Level } from "../../levels/level";
import { toLogTime } from "../../outline/log-time";
import { SOURCES, STATUSES } from "../run-view";

export const SORTS = ["time", "duration", "tokens", "cost"] as const;

export type Sort = (typeof SORTS)[number];

export const SORT_LEVELS: Record<Sort, Level> = { time: "names", duration: "names", tokens: "usage", cost: "usage" };

export const moment = z
  .string()
  // An unescaped + in a query arrives as a space.
  .transform((text) =>
    toLogTime(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00Z` : text.replace(/ (?=\d\d:?\d\d$)/, "+")),
  )
  .pipe(z.string("must be an ISO 8601 date, or a time with a zone such as 2026-11-12T10:29:55Z"));

const name = z.string().max(1000).optional();

/** Which runs, and in what order. */
export const runFilter = z.object({
  project: name,
  q: z.string().max(500).optional().describe("Words that the level shows, or the id of a run or step."),
  status: z.enum(STATUSES).optional(),
  agent: name,
  model: name,
  tool: name,
  source: z.enum(SOURCES).optional(),
  surface: name,
  user: name.describe("The end user. Matches only at bodies."),
  tag: name.describe("Matches only at bodies."),
  environment: name.describe("Matches only at bodies."),
  release: name.describe("Matches only at bodies."),
  metadata: z
    .string()
    .max(1000)
    .includes("=", "must be key=value")
    .optional()
    .describe("key=value. Matches only at bodies."),
  since: moment.optional().describe("Began at or after this ISO 8601 date or time."),
  until: moment.optional().describe("Began before this ISO 8601 date or time."),
  sort: z.enum(SORTS).default("time").describe("Runs whose figure is unknown or hidden come last."),
  order: z.enum(["desc", "asc"]).default("desc"),
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
});

export const runQuery = runFilter.extend({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().max(1000).optional().describe("The next_cursor of the page before."),
});

export type RunFilter = z.infer<typeof runFilter>;
export type RunQuery = z.infer<typeof runQuery>;
