import { asString } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";

const LOG_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/;
/** 30 February and 24:00 are read as times of a later day, and would sort before them. */
const MAY_ROLL_OVER = /-02-(?:29|3)|-(?:0[469]|11)-31|T24/;
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.(\d+))?)?(?:Z|[+-]\d\d:?\d\d)$/;

/** A time before this comes from a clock that was never set, or from seconds that were sent as nanoseconds. */
export const CLOCKS_SET_MS = Date.UTC(2000, 0);

/** A step further than this outside its root has a wrong time, and not merely another machine's. */
export const MAX_SKEW_MS = 24 * 60 * 60 * 1000;

/** A time as the log writes it: UTC with six decimals, which sorts as text. */
export function logTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "000Z");
}

/** An ISO 8601 time with a zone in the log's form, its microseconds kept. Null for anything else. */
export function toLogTime(text: string | null): string | null {
  if (text === null || (LOG_TIME.test(text) && !MAY_ROLL_OVER.test(text))) return text;
  const match = ISO_TIME.exec(text);
  const epochMs = match === null ? NaN : Date.parse(text);
  if (Number.isNaN(epochMs)) return null;
  const time = logTime(epochMs).replace(/\d{6}Z$/, `${(match?.[1] ?? "").padEnd(6, "0").slice(0, 6)}Z`);
  return LOG_TIME.test(time) ? time : null;
}

export function laterOf(left: string | null, right: string | null): string | null {
  return left === null || (right !== null && right > left) ? right : left;
}

export function earlierOf(left: string | null, right: string | null): string | null {
  return left === null || (right !== null && right < left) ? right : left;
}

export function startOf(event: ShownEvent): string | null {
  return toLogTime(asString(event.data.started_at)) ?? toLogTime(event.time);
}

const CLOCKS_SET = logTime(CLOCKS_SET_MS);

/** Null for a step that was recorded without a clock. */
export function datedStartOf(event: ShownEvent): string | null {
  const start = startOf(event);
  return start !== null && start >= CLOCKS_SET ? start : null;
}
