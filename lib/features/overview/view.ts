import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { NODE_KINDS } from "../../outline/graph/node-id";
import { EDGE_KINDS } from "../../outline/graph/visits";
import { scoreView } from "../../reader/annotation-views";
import { runFilter } from "../../reader/filter/query";
import { moment } from "../../reader/moment";
import { runPage } from "../../reader/run-view";
import { timeZone } from "../../reader/time-zone";

export const OVERVIEW_GROUPS = ["model", "agent", "tool"] as const;
export const STEPS = ["hour", "day", "week", "month"] as const;
const BREAKDOWNS = [...OVERVIEW_GROUPS, "release", "environment", "user", "project"];
export const METADATA = "metadata.";
export const SCORE = "score.";
const BY_RULE = `one of ${BREAKDOWNS.join(", ")}, ${METADATA}KEY or ${SCORE}NAME`;

export const overviewQuery = runFilter.extend({
  since: moment.optional().describe("The default is seven days before until."),
  until: moment.optional().describe("The default is the end of the step that is going on."),
  step: z.enum(STEPS).default("day"),
  zone: timeZone
    .optional()
    .describe("Steps follow this zone's calendar. Without it, a day is 24 hours counted from since."),
  by: z.enum(OVERVIEW_GROUPS).optional().describe("With name, narrows total and series to one model, agent or tool."),
  name: z.string().max(1000).optional(),
});

export const breakdownQuery = runFilter.extend({
  by: z
    .string(`must be ${BY_RULE}`)
    .max(300)
    .regex(new RegExp(`^(?:${BREAKDOWNS.join("|")}|metadata\\.[^=]+|score\\..+)$`), `must be ${BY_RULE}`)
    .describe(`It is ${BY_RULE}.`),
  sort: z.enum(["runs", "failed", "cost", "calls", "failed_calls"]).default("runs").describe("The largest first."),
  limit: z.coerce.number<number | string>().int().min(1).max(1000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be the next_cursor of the page before")
    .optional(),
});

const cost = {
  cost_usd: z.number().nullable().optional(),
  cost_is_partial: z
    .boolean()
    .optional()
    .describe("Some call lacks a price or counts, or some project hides its costs, so the cost is at least cost_usd."),
  cost_may_be_high: z.boolean().optional().describe("Some run has `cache` or `tier` in its `unreported`."),
};

const figures = z.object({
  runs: z.number(),
  failed: z.number().describe("Runs that failed."),
  p50_ms: z.number().nullable().describe("Of the runs that have ended, to within 5%."),
  p95_ms: z.number().nullable(),
  input_tokens: z.number().nullable().optional(),
  output_tokens: z.number().nullable().optional(),
  ...cost,
});

const calls = z.object({
  calls: z.number(),
  failed_calls: z.number(),
  call_p50_ms: z.number().nullable().describe("Of the calls that have ended, to within 5%."),
  call_p95_ms: z.number().nullable(),
});

const period = { since: z.string(), until: z.string() };
const row = z.object({
  name: z.string().nullable().describe("Null, in the last row, for all that has no name at this level."),
  ...figures.shape,
  ...calls.partial().shape,
});
const group = z.array(
  row.extend({ more_names: z.number().optional().describe("How many rarer names the last row holds as well.") }),
);
const level = z.enum(LEVELS).describe("The highest of the projects' levels. Each adds only what its own shows.");

/** Why some runs may be missing from the figures. */
const caveats = z.object({
  is_behind: z
    .literal(true)
    .optional()
    .describe("Only while the server's disk is full, and the figures leave out the latest changes."),
  hidden_filters: runPage.shape.hidden_filters,
});

export const overviewView = z.object({
  project: z.string().nullable(),
  level,
  projects: z.array(z.object({ name: z.string(), level: z.enum(LEVELS) })),
  ...caveats.shape,
  ...period,
  total: figures,
  series: z.array(figures.extend(period)),
  model: group.describe("The runs that called each model, with the tokens and cost of those calls."),
  agent: group,
  tool: group.describe("The runs that called each tool, with all of their tokens and cost."),
});

const modelFamily = z
  .object({ name: z.string(), calls: z.number(), failed_calls: z.number() })
  .describe(
    "A model with its dated snapshots. A failed call names no snapshot, so take the rate of failure from here.",
  );

export const breakdownView = z.object({
  by: z.string(),
  level,
  ...caveats.shape,
  hidden_in: z.array(z.string()).describe("The projects whose level hides the label. Their runs count as unnamed."),
  count: z.number().describe("Of the rows on all pages."),
  rows: z
    .array(row.extend({ family: modelFamily.optional() }))
    .describe("A model's tokens and cost are of its own calls. Models and tools also have calls."),
  next_cursor: z.string().nullable(),
});

export const graphView = z.object({
  level,
  ...caveats.shape,
  nodes: z.array(
    z.object({
      id: z.string().describe("The filter graph_node finds its runs by this, unless it is the run itself."),
      kind: z.enum(NODE_KINDS),
      name: z.string().nullable(),
      within: z
        .array(z.string().nullable())
        .describe("For a node of a subgraph, the nodes, agents or tools around it, outermost first."),
      runs: z.number(),
      ...calls.shape,
      ...cost,
    }),
  ),
  edges: z.array(
    z.object({
      from: z.string(),
      to: z.string(),
      kind: z.enum(EDGE_KINDS).describe("next: it ran after from. calls: it ran inside from."),
      count: z.number(),
      runs: z.number(),
    }),
  ),
  more_nodes: z.number().describe("How many rarer ones are left out."),
  more_edges: z.number(),
});

const scored = {
  count: z.number(),
  labels: z.number().describe("How many of those are labels, which the mean leaves out."),
  mean: z.number().nullable().describe("Yes counts as 1, and no as 0."),
};

export const scoreFigures = z.object({
  ...caveats.shape,
  scores: z.array(
    z.object({
      name: z.string(),
      type: scoreView.shape.type,
      ...scored,
      series: z.array(z.object(scored)).describe("One for each step of the overview with the same query."),
    }),
  ),
});

export type Caveats = z.infer<typeof caveats>;
export type ScoreFigures = z.infer<typeof scoreFigures>;
export type OverviewGroup = (typeof OVERVIEW_GROUPS)[number];
export type OverviewQuery = z.infer<typeof overviewQuery>;
export type BreakdownQuery = z.infer<typeof breakdownQuery>;
export type ShownFigures = z.infer<typeof figures>;
export type ShownCalls = z.infer<typeof calls>;
export type ModelFamily = z.infer<typeof modelFamily>;
export type Overview = z.infer<typeof overviewView>;
export type Breakdown = z.infer<typeof breakdownView>;
export type Graph = z.infer<typeof graphView>;
