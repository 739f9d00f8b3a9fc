import type { Period } from "@/app/_ui/period";
import { DAY_MS, HOUR_MS } from "@/lib/site/durations";

const hourName = new Intl.DateTimeFormat("en-US", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const dayName = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric" });

export function stepFor({ since, until }: Period): "hour" | "day" | "week" | "month" {
  if (since === undefined) return "day";
  const days = ((until === undefined ? Date.now() : Date.parse(until)) - Date.parse(since)) / DAY_MS;
  return days <= 1.05 ? "hour" : days <= 120 ? "day" : days <= 730 ? "week" : "month";
}

/** It ends before it begins, or has not begun, so there is no step to chart. */
export function isVoid({ since, until }: Period): boolean {
  return since !== undefined && Date.parse(since) >= (until === undefined ? Date.now() : Date.parse(until));
}

export function nameOfPeriod({ since, until }: { since: string; until: string }): string {
  const [from, to] = [Date.parse(since), Date.parse(until)];
  return to - from <= HOUR_MS ? hourName.format(from) : dayName.formatRange(from, to - 1);
}
