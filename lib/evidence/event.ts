import type { JsonNumber, JsonObject } from "../json/value";

/** One line of `events.jsonl`, with the defaults of its optional fields filled in. */
export interface EvidenceEvent {
  run_id: string;
  seq: JsonNumber;
  time: string;
  type: string;
  component: string;
  actor: string;
  refs: string[];
  data: JsonObject;
  /** The SHA-256 that names the event's payload. */
  payload: string | null;
  confidence: string;
  /** The SHA-256 of the line before. */
  prev: string | null;
}

export type Outcome = "completed" | "failed" | "cancelled";

export function isEnding(type: string): boolean {
  return type === "run_completed" || type === "run_failed";
}

/** The class that an error begins with when its step or run was stopped. */
export const CANCELLED = "CancelledError";

export function failureOf(data: Readonly<JsonObject>): Outcome {
  return typeof data.error === "string" && data.error.startsWith(CANCELLED) ? "cancelled" : "failed";
}

export function outcomeOf(ending: Pick<EvidenceEvent, "type" | "data">): Outcome {
  return ending.type === "run_completed" ? "completed" : failureOf(ending.data);
}
