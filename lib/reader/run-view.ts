import * as z from "zod";
import { LEVELS } from "../levels/level";
import { DOUBTS } from "../outline/doubts";
import { STATUSES } from "../outline/status";
import { FLAGS } from "../outline/triage/flags";
import { SOURCES } from "../sources/source";
import { listedAnnotations } from "./annotation-views";
import { outcomeView } from "./exchange-view";

const shownProblem = z.object({
  code: z.string(),
  part: z.number(),
  line: z.number().optional(),
  message: z.string().optional().describe("At bodies only, since it can quote content."),
});

/** A run as one level sees it. A key above the level is absent, and an unknown value is null. */
export const runView = z.object({
  id: z.string(),
  project: z.string(),
  source: z.enum(SOURCES),
  level: z.enum(LEVELS),
  status: z.enum(STATUSES),
  evidence: z.enum(["open", "sealed", "broken"]),
  parts: z.number(),
  steps: z.number(),
  started_at: z.string().nullable(),
  ended_at: z.string().nullable(),
  agent: z.string().nullable(),
  models: z.array(z.string()),
  tools: z.array(z.string()),
  tool_path: z.array(z.string().nullable()).describe("The first 12 tool calls, in order. Null for an unnamed tool."),
  tool_path_goes_on: z.boolean(),
  surface: z.string().nullable(),
  thread: z.string().nullable().describe("A keyed hash of the thread's id."),
  sample: z.boolean().describe("One of the made-up runs that come with Runglass."),
  other: z
    .boolean()
    .describe(
      "An OpenTelemetry trace with no AI in it, or a second copy of one. Lists and totals have it only with include=other.",
    ),
  flags: z.array(z.enum(FLAGS)).describe("What went badly in a run that completed. The last three need bodies."),
  flag_steps: z.partialRecord(z.enum(FLAGS), z.string().nullable()).describe("The id of each flag's step."),
  unreported: z
    .array(z.enum(DOUBTS))
    .optional()
    .describe(
      "Only where its client left out something that the status depends on, or with `cache` and `tier` the cost.",
    ),
  problem: z.string().nullable().describe("For a failed run, the id of its problem."),
  failed_step: z
    .string()
    .nullable()
    .describe(
      "The name of the step that the failure began in. At bodies the errors' words tell, so it may not be its problem's.",
    ),
  error_class: z.string().nullable(),
  stored: z.enum(LEVELS).optional().describe("Only for a run of which no more than this level is stored."),
  bodies_erased_at: z.string().optional().describe("Only for a run whose bodies were erased."),

  input_tokens: z.number().nullable().optional().describe("Cached tokens included."),
  output_tokens: z.number().nullable().optional(),
  cache_read_tokens: z.number().nullable().optional(),
  cost_usd: z.number().nullable().optional(),
  cost_is_partial: z
    .boolean()
    .optional()
    .describe("Some call lacks a price, counts or an end, so the cost is at least cost_usd."),

  title: z.string().nullable().optional(),
  error: z.string().nullable().optional(),
  thread_id: z.string().nullable().optional(),
  user: z.string().nullable().optional().describe("The end user."),
  tags: z.array(z.string()).optional().describe("The first 20, by name."),
  environment: z.string().nullable().optional(),
  release: z.string().nullable().optional(),
});

/** What `GET` on one run adds to its row in the list. */
export const runDetail = runView.extend({
  problems: z.array(shownProblem).describe("Why the evidence is broken."),
  output_problems: z.array(shownProblem).describe("Output files that differ from the record. They stop no replay."),
  seals: z.array(z.object({ part: z.number(), sealed_at: z.string(), key_id: z.string() })),
  open_metadata: z
    .record(z.string(), z.string())
    .optional()
    .describe("Below bodies, its metadata under the keys that the project has opened to this level."),
  ...outcomeView.shape,
  outputs: z.array(z.object({ part: z.number(), name: z.string(), size: z.number() })).optional(),
});

const runMatch = z.object({
  step: z.string().nullable().describe("The step that holds the text, or null if the run itself does."),
  text: z.string(),
  marks: z.array(z.tuple([z.number(), z.number()])).describe("Where the words begin and end in text, in UTF-16 units."),
});

export const runPage = z.object({
  runs: z.array(
    runView.extend({
      ...listedAnnotations.shape,
      match: runMatch.optional().describe("Where q was found, if early in the run."),
    }),
  ),
  next_cursor: z.string().nullable(),
  hidden_filters: z
    .array(z.string())
    .optional()
    .describe("Filters of this query that your level hides in some project, so runs that match them may be missing."),
});

export type RunView = z.infer<typeof runView>;
export type RunDetail = z.infer<typeof runDetail>;
export type RunPage = z.infer<typeof runPage>;
export type RunMatch = z.infer<typeof runMatch>;
export type ListedRun = RunPage["runs"][number];
