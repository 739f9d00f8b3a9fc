const LOG_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/;
const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:\.(\d+))?)?(?:Z|[+-]\d\d:?\d\d)$/;

/** A time as the log writes it: UTC with six decimals, which sorts as text. */
export function logTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace("Z", "000Z");
}

/** An ISO 8601 time with a zone in the log's form, its microseconds kept. Null for anything else. */
export function toLogTime(text: string | null): string | null {
  if (text === null || LOG_TIME.test(text)) return text;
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
