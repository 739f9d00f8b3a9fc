import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { moment } from "../../reader/moment";
import { GROUPS } from "../../index/totals/contribution";

export const overviewQuery = z.object({
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
  since: moment.optional().describe("Rounded up to a whole hour in UTC. The default is seven days before until."),
  until: moment.optional().describe("Rounded up to a whole number of steps after since. The default is now."),
  step: z.enum(["hour", "day"]).default("day").describe("A day is 24 hours, counted from since."),
  by: z.enum(GROUPS).optional().describe("With name, narrows total and series to one model, agent or tool."),
  name: z.string().max(1000).optional(),
  include: z.enum(["other"]).optional().describe("Also OpenTelemetry traces with no AI in them."),
});

const figures = z.object({
  runs: z.number(),
  failed: z.number(),
  p50_ms: z.number().nullable().describe("Of the runs that have ended, to within 5%."),
  p95_ms: z.number().nullable(),
  input_tokens: z.number().nullable().optional(),
  output_tokens: z.number().nullable().optional(),
  cost_usd: z.number().nullable().optional(),
  cost_is_partial: z.boolean().optional().describe("Some model has no price, so the cost is at least cost_usd."),
});

const period = { since: z.string(), until: z.string() };
const group = z.array(
  figures.extend({
    name: z.string().nullable().describe("Null, in the last row, for all that has no name at this level."),
    more_names: z.number().optional().describe("How many rarer names the last row holds as well."),
  }),
);

export const overviewView = z.object({
  project: z.string(),
  level: z.enum(LEVELS),
  ...period,
  total: figures,
  series: z.array(figures.extend(period)),
  model: group.describe("The runs that called each model, with the tokens and cost of those calls."),
  agent: group,
  tool: group.describe("The runs that called each tool, with all of their tokens and cost."),
});

export type OverviewQuery = z.infer<typeof overviewQuery>;
export type ShownFigures = z.infer<typeof figures>;
export type Overview = z.infer<typeof overviewView>;
