import { Temporal } from "temporal-polyfill";
import * as z from "zod";

export function zoned(epochMs: number, zone = "UTC"): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(epochMs).toZonedDateTimeISO(zone);
}

export function dateIn(zone: string, epochMs: number): Temporal.PlainDate {
  return zoned(epochMs, zone).toPlainDate();
}

/** A moment as the reader's clock shows it, with its offset. */
export function localTime(time: string, zone: string | undefined): string {
  return zoned(Date.parse(time), zone).toString({ timeZoneName: "never", smallestUnit: "second" });
}

function isTimeZone(name: string): boolean {
  try {
    zoned(0, name);
    return true;
  } catch {
    return false;
  }
}

export const timeZone = z.string().max(64).refine(isTimeZone, "must be a time zone such as Asia/Kolkata");
