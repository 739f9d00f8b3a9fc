import { Temporal } from "temporal-polyfill";
import * as z from "zod";

export function dateIn(zone: string, epochMs: number): Temporal.PlainDate {
  return Temporal.Instant.fromEpochMilliseconds(epochMs).toZonedDateTimeISO(zone).toPlainDate();
}

function isTimeZone(name: string): boolean {
  try {
    dateIn(name, 0);
    return true;
  } catch {
    return false;
  }
}

export const timeZone = z.string().max(64).refine(isTimeZone, "must be a time zone such as Asia/Kolkata");
