// A run's flags and its problem, from its row.
import type { Rows } from "../../db/client";
import { sha256 } from "../../evidence/hash";
import { reaches, type Level } from "../../levels/level";
import type { Summary } from "../../outline/summary";
import { flagsShownAt, type Flag } from "../../outline/triage/flags";

/** The flags that a level shows, each with the id of its step at that level. */
export function flaggedSteps(status: string, { triage }: Summary, level: Level): [flag: Flag, step: string | null][] {
  if (status !== "completed") return [];
  const marks = { ...triage.marks, empty_answer: triage.verdict?.blankAnswer, loop: triage.verdict?.loop };
  return flagsShownAt(level).flatMap((flag) => {
    const mark = marks[flag];
    return mark === undefined ? [] : [[flag, reaches(level, "bodies") ? mark.whole : mark.shown]];
  });
}

export type ProblemColumns = Pick<Rows.Run, "problem" | "failedStep" | "errorClass">;

/** A problem's id is a digest of what `names` shows anyway, so it is the same after a reindex. */
export function problemColumnsOf(status: string, { triage, facts }: Summary): ProblemColumns {
  const failure = status === "failed" ? triage.verdict?.failure : undefined;
  if (failure === undefined) return { problem: null, failedStep: null, errorClass: null };
  const { step, errorClass } = failure;
  const problem = sha256(JSON.stringify([facts.agent?.[0] ?? null, step, errorClass])).slice(0, 16);
  return { problem, failedStep: step, errorClass };
}
