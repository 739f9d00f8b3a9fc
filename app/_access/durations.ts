import { plural } from "../_ui/format";

export const HOUR = 60;
export const DAY = 24 * HOUR;

/** Takes whole minutes, hours or days. */
export function minutesInWords(minutes: number): string {
  if (minutes % DAY === 0) return plural(minutes / DAY, "day");
  return minutes % HOUR === 0 ? plural(minutes / HOUR, "hour") : plural(minutes, "minute");
}
