import * as z from "zod";
import { LEVELS, type Level } from "../../levels/level";
import { moment } from "../../reader/moment";
import { STATUSES } from "../../outline/status";
import { SOURCES } from "../../sources/source";

export const SORTS = ["time", "duration", "tokens", "cost"] as const;

export type Sort = (typeof SORTS)[number];

export const SORT_LEVELS: Record<Sort, Level> = { time: "names", duration: "names", tokens: "usage", cost: "usage" };

const name = z.string().max(1000).optional();

/** Which runs, and in what order. */
export const runFilter = z.object({
  project: name,
  q: z.string().max(500).optional().describe("Words that the level shows, or the id of a run or step."),
  ids: z.string().max(10_000).optional().describe("Only the runs with these ids, separated by commas."),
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
  include: z.enum(["other"]).optional().describe("Also OpenTelemetry traces with no AI in them."),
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
