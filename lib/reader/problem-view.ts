// The allow-list for problems, which the list, a problem's page and alerts share.
import * as z from "zod";
import { database } from "../db/client";
import { empty, query, sql } from "../db/sql";
import { reaches, type Level } from "../levels/level";
import { labelLevelsOf } from "./label-levels";
import { userCountOf, valuesOfProblem, type CountedProblem } from "./problem-values";

export const PROBLEM_STATES = ["open", "returned", "resolved", "ignored"] as const;

export type ProblemState = (typeof PROBLEM_STATES)[number];

export const problemView = z.object({
  id: z.string(),
  state: z.enum(PROBLEM_STATES).describe("returned: it was resolved, and has happened again since."),
  agent: z.string().nullable(),
  step: z.string().nullable().describe("Where the failure began. Null where the run failed by itself."),
  error_class: z.string().nullable(),
  runs: z.number(),
  first_at: z.string().describe("When its first run began."),
  last_at: z.string(),
  user_count: z.number().optional().describe("How many end users it hit in the period."),
  message: z.string().nullable().optional().describe("At bodies: its commonest variant in the period."),
});

export type ProblemView = z.infer<typeof problemView>;

export type StoredProblem = CountedProblem & { decided: string | null; decidedAt: number | null };

/** A project's problems, or one of them, each with what was decided about it. */
export async function storedProblems(project: string, id?: string): Promise<StoredProblem[]> {
  return query(
    await database(),
    sql`SELECT "Problem".*, "state" AS "decided", "at" AS "decidedAt" FROM "Problem"
        LEFT JOIN "ProblemState" ON "ProblemState"."project" = "Problem"."project" AND "problem" = "id"
        WHERE "Problem"."project" = ${project} ${id === undefined ? empty : sql`AND "id" = ${id}`}`,
  );
}

export function problemStateOf({ decided, decidedAt, seenAt }: StoredProblem): ProblemState {
  if (decided === "resolved") return seenAt > (decidedAt ?? 0) ? "returned" : "resolved";
  return decided === "ignored" ? "ignored" : "open";
}

export async function problemViewOf(problem: StoredProblem, level: Level): Promise<ProblemView> {
  const labelLevels = await labelLevelsOf(problem.project);
  return {
    id: problem.id,
    state: problemStateOf(problem),
    agent: problem.agent,
    step: problem.step,
    error_class: problem.errorClass,
    runs: problem.runs,
    first_at: problem.firstAt,
    last_at: problem.lastAt,
    ...(reaches(level, labelLevels("user")) && { user_count: await userCountOf(problem) }),
    ...(reaches(level, "bodies") && { message: (await valuesOfProblem(problem, "variant", 1))[0]?.value ?? null }),
  };
}
