import * as z from "zod";
import { LEVELS } from "../levels/level";
import { DIFFERENCES, RUN_DIFFERENCES } from "../outline/compare/differences";
import { runDetail } from "./run-view";

export const stepView = z.object({
  id: z.string(),
  depth: z.number().describe("A step's parent is the nearest step before it with a smaller depth."),
  kind: z.string().describe("A missing step stands in for a parent that has not arrived. Its status says nothing."),
  name: z.string(),
  status: z
    .enum(["completed", "failed", "cancelled", "waiting", "unfinished"])
    .describe("A cancelled step was stopped from outside, and counts as no failure."),
  start_ms: z.number().describe("Since the run began."),
  duration_ms: z.number().nullable(),
  input_tokens: z.number().nullable().optional().describe("Of the step and all below it, as are the next two."),
  output_tokens: z.number().nullable().optional(),
  cost_usd: z.number().nullable().optional(),
  error: z.string().nullable().optional(),
});

export const runOutline = z.object({
  run: runDetail,
  steps: z.array(stepView),
  next_offset: z.number().nullable(),
  failure_began_in: z.string().nullable().describe("For a failed run, the id of the step where the failure began."),
  truncated: z.boolean().describe("The run is too long for an outline, which holds its beginning. The feed has all."),
});

export const textOffset = z.coerce
  .number<number | string>()
  .int()
  .default(0)
  .describe(
    "The character at which each text begins. A negative one counts from the end, where the newest messages are.",
  );

export const stepDetail = stepView.omit({ depth: true }).extend({
  level: z.enum(LEVELS),
  finish_reason: z.string().nullable().optional().describe("Why a model call ended, in its provider's word."),
  input: z.string().nullable().optional().describe("As plain text, at bodies."),
  settings: z
    .string()
    .nullable()
    .optional()
    .describe("A model call's sampling settings and tool definitions, as JSON."),
  output: z.string().nullable().optional(),
  clipped: z.boolean().optional().describe("Some of the input, the settings or the output is left out."),
  next_offset: z.number().nullable().optional().describe("The offset that gives what follows, if anything does."),
  events: z.array(z.object({ part: z.number(), seq: z.number() })),
});

export const comparison = z.object({
  level: z.enum(LEVELS).describe("The lower of your levels in the two runs."),
  left: runDetail,
  right: runDetail,
  run_differences: z.array(z.enum(RUN_DIFFERENCES)).describe("How the runs differ as wholes."),
  pairs: z.array(
    z.object({ left: stepView.nullable(), right: stepView.nullable(), differences: z.array(z.enum(DIFFERENCES)) }),
  ),
  first_divergence: z.number().nullable().describe("An index into pairs."),
  truncated: z.boolean().describe("A run is too long to compare whole, so its later steps or bodies are left out."),
});

export type StepView = z.infer<typeof stepView>;
export type RunOutline = z.infer<typeof runOutline>;
export type StepDetail = z.infer<typeof stepDetail>;
export type Comparison = z.infer<typeof comparison>;
