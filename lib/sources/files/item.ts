import { asFinite, type Json, type JsonObject } from "../../json/value";
import type { Amendment, StepFact } from "../fact";

export type Fields = Readonly<JsonObject>;

export interface StepItem extends StepFact {
  /** The file may yet say more of this step's end, which then takes the place of this one. */
  isProvisional?: boolean;
}

/**
 * An export may list values, or means, in place of scores. Each kind says less than the one before it.
 * - `step`: one step's.
 * - `inferred`: one step's or the run's own, told apart by comparing its steps.
 * - `either`: the same, with no second step to compare.
 * - `run`: those of a run and all its steps together.
 */
export const SCORE_SUMMARIES = ["step", "inferred", "either", "run"] as const;

export interface ScoreItem {
  phase: "score";
  runId: string;
  /** The same at every import of the score. */
  id: string;
  name: string;
  value: number | boolean | string;
  step?: string | null;
  comment?: string | null;
  summary?: (typeof SCORE_SUMMARIES)[number];
}

/** The files have no more of this run for now, so it need not wait for the settle time. */
export interface SettleItem {
  phase: "settle";
  runId: string;
}

/** What a reader of files gives. Sending one again changes nothing. */
export type Item = StepItem | Amendment | ScoreItem | SettleItem;

export function isStep(item: { phase: string }): item is StepItem {
  return item.phase === "start" || item.phase === "end";
}

/** Reads a file that a log points to, by its path from the log's folder. Undefined if it is missing or out of bounds. */
export type ReadBeside = (path: string) => Buffer | undefined;

/** Exports write some numbers as text. */
export function numberIn(value: Json | undefined): number | null {
  return asFinite(typeof value === "string" && value.trim() !== "" ? Number(value) : value);
}

/** Exports write null for what a client leaves out. */
export function withoutNulls(fields: Fields): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter((entry): entry is [string, Json] => entry[1] !== null));
}
