import type { Json } from "../../json/value";
import type { Micros } from "../fact";
import { clipUnits, malformed } from "../fields";
import { timeOf } from "../time";

/** For a log, where a line without a readable time takes that of the line before. */
export function timeIfAny(value: Json | undefined): Micros | undefined {
  try {
    return timeOf(value, "");
  } catch {
    return undefined;
  }
}

/** Only the owner of the file reads this message, so it may quote the value. */
export function exportedTime(value: Json | undefined, field: string): Micros | undefined {
  const time = timeIfAny(value);
  if (time !== undefined || value === undefined || value === null) return time;
  const given = typeof value === "string" ? `"${clipUnits(value, 40)}"` : "no text";
  throw malformed(
    `${field} is ${given}, and must be a time such as 2026-06-03T10:00:04Z. If a spreadsheet has rewritten the dates, import the file as it was exported.`,
  );
}
