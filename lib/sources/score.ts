import * as z from "zod";
import { runId } from "../evidence/run-id";
import { stringifyJson } from "../json/stringify";
import { asFinite, isNumber, type Json } from "../json/value";
import { isEmpty, malformed } from "./fields";

export const MAX_SCORE_NAME = 200;
export const MAX_SCORE_LABEL = 500;
/** Of a note, and of a score's comment. */
export const MAX_TEXT = 10_000;

/** A judgement of a run or a step, in no protocol's terms. */
export interface ScoreFact {
  phase: "score";
  /** Absent where the sender knows only `step`, which may then be a run's own id. */
  runId?: string;
  step?: string;
  /** A later score with the same id replaces this one. Without it, only an exact repeat does. */
  id?: string;
  name: string;
  value?: number | boolean;
  label?: string;
  comment?: string;
}

export type ScoreValue = Pick<ScoreFact, "value" | "label" | "comment">;

export function limitedText(most: number): z.ZodString {
  // Worded only when needed: the first use of a locale would slow every start.
  return z.string().max(most, { error: () => `may have at most ${most.toLocaleString("en")} characters` });
}

export const stepId = limitedText(256).min(1).describe("A step's id. Without it, the whole run.");

export const newScore = z.strictObject({
  name: limitedText(MAX_SCORE_NAME).trim().min(1, "must not be empty"),
  value: z.union(
    [z.number(), z.boolean(), limitedText(MAX_SCORE_LABEL).trim().min(1)],
    `must be a number, true or false, or a label of 1 to ${MAX_SCORE_LABEL} characters`,
  ),
  step: stepId.nullish(),
  comment: limitedText(MAX_TEXT).nullish(),
});

export const sentScore = newScore.extend({
  id: runId.optional().describe("A later score with the same id replaces this one."),
});

export function factOfScore(run: string, { value, step, comment, ...rest }: z.infer<typeof sentScore>): ScoreFact {
  const verdict = typeof value === "string" ? { label: value } : { value };
  return { phase: "score", runId: run, ...rest, ...verdict, step: step ?? undefined, comment: comment || undefined };
}

export function scoreNameOf(name: Json | undefined, field: string): string {
  const trimmed = typeof name === "string" ? name.trim() : "";
  if (trimmed !== "" && trimmed.length <= MAX_SCORE_NAME) return trimmed;
  throw malformed(`A score's ${field} must be text of 1 to ${MAX_SCORE_NAME} characters.`);
}

/**
 * Reads what an outside client gives as a score's values and its remarks. The first number or boolean is the value, and
 * the first short text the label. Whatever else there is joins the comment, so that nothing is lost.
 */
export function verdictOf(values: readonly (Json | undefined)[], remarks: readonly (Json | undefined)[]): ScoreValue {
  const verdict: ScoreValue = {};
  const rest = [...remarks];
  for (const given of values) {
    const value = typeof given === "boolean" ? given : isNumber(given) ? asFinite(given) : undefined;
    if (value === null) throw malformed("A score must be a finite number.");
    if (value !== undefined && verdict.value === undefined) verdict.value = value;
    else if (typeof given === "string" && given.length <= MAX_SCORE_LABEL) verdict.label ??= given || undefined;
    else rest.push(given);
  }
  const comment = rest
    .flatMap((remark) => (isEmpty(remark) ? [] : typeof remark === "string" ? remark : stringifyJson(remark as Json)))
    .filter(Boolean)
    .join("\n\n");
  if (comment.length > MAX_TEXT)
    throw malformed(`A score's comment may have at most ${MAX_TEXT.toLocaleString("en")} characters.`);
  return { ...verdict, comment: comment || undefined };
}
