import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { moment } from "../../reader/moment";
import { timeZone } from "../../reader/time-zone";
import { PROBLEM_STATES, problemView } from "../../reader/problem-view";

export const TREND_DAYS = 14;
export const MAX_TREND_DAYS = 90;
export const MAX_VALUES = 20;

const state = z.enum(PROBLEM_STATES);

export const problemQuery = z.object({
  since: moment.optional().describe("Count the runs that began at or after this ISO 8601 date or time."),
  until: moment.optional().describe("Count the runs that began before this ISO 8601 date or time."),
  zone: timeZone.default("UTC").describe("The time zone of the trend's days, such as Asia/Kolkata."),
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
});

export const problemsQuery = problemQuery.extend({
  state: z
    .union([state, z.array(state)], `must be one of ${PROBLEM_STATES.join(", ")}`)
    .optional()
    .describe("Any of these. Without it, all."),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z
    .string()
    .regex(/^\d+-[\da-f]+$/, "must be the next_cursor of the page before")
    .optional(),
});

const trend = z.array(z.number()).describe("Its runs on each of the days.");
const days = z
  .array(z.string())
  .describe(`The dates of the period's last ${MAX_TREND_DAYS} days, or without since of the last ${TREND_DAYS}.`);

export const problemPage = z.object({
  level: z.enum(LEVELS),
  days,
  counts: z.record(state, z.number()).describe("How many of the period's problems are in each state."),
  problems: z.array(problemView.extend({ trend })).describe("The commonest first."),
  next_cursor: z.string().nullable(),
});

const commonest = `The commonest ${MAX_VALUES}, over its runs in the period.`;
const named = z.array(z.object({ name: z.string(), runs: z.number() })).describe(commonest);

export const problemDetail = problemView.extend({
  level: z.enum(LEVELS),
  days,
  trend,
  variants: z
    .array(z.object({ message: z.string(), runs: z.number(), run: z.string().nullable().describe("Its latest run.") }))
    .optional()
    .describe(`At bodies: its messages, with numbers, ids and quoted values blanked. ${commonest}`),
  releases: named.optional(),
  users: named.optional(),
});

export const problemDecision = z.object({ state: z.enum(["open", "resolved", "ignored"]) });

export type ProblemQuery = z.infer<typeof problemQuery>;
export type ProblemsQuery = z.infer<typeof problemsQuery>;
export type ProblemPage = z.infer<typeof problemPage>;
export type ProblemDetail = z.infer<typeof problemDetail>;
