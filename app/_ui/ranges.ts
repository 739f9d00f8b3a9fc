// What "7 days" and the like mean, on every page. Days are calendar days in the browser's zone, and weeks begin on Monday.
import { HOUR_MS } from "@/lib/site/durations";

type Period = [since: Date, until: Date];

function dayOf(now: Date, later: number): Date {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + later);
}

function days(count: number): (now: Date) => Period {
  return (now) => [dayOf(now, 1 - count), dayOf(now, 1)];
}

function week(later: number): (now: Date) => Period {
  return (now) => {
    const monday = 7 * later - ((now.getDay() + 6) % 7);
    return [dayOf(now, monday), dayOf(now, monday + 7)];
  };
}

function month(later: number): (now: Date) => Period {
  return (now) => [0, 1].map((end) => new Date(now.getFullYear(), now.getMonth() + later + end)) as Period;
}

function hours(count: number): (now: Date) => Period {
  return (now) => {
    // Not `setMinutes`, which takes an hour that the clocks repeat for its first time round.
    const end = now.getTime() + HOUR_MS - (now.getMinutes() * 60 + now.getSeconds()) * 1000 - now.getMilliseconds();
    return [new Date(end - count * HOUR_MS), new Date(end)];
  };
}

export const RANGES = {
  "24h": { label: "24 hours", of: hours(24) },
  "7d": { label: "7 days", of: days(7) },
  "30d": { label: "30 days", of: days(30) },
  "90d": { label: "90 days", of: days(90) },
  "1y": { label: "Year", of: days(365) },
  today: { label: "Today", of: days(1) },
  yesterday: { label: "Yesterday", of: (now: Date): Period => [dayOf(now, -1), dayOf(now, 0)] },
  week: { label: "This week", of: week(0) },
  "last-week": { label: "Last week", of: week(-1) },
  month: { label: "This month", of: month(0) },
  "last-month": { label: "Last month", of: month(-1) },
};

export type Range = keyof typeof RANGES;

export const RANGE_KEYS = Object.keys(RANGES) as Range[];

/** A range that reaches the present has no `until`, so that a list of it goes on filling. */
export function periodOf(range: Range, now: number): { since: string; until: string | undefined } {
  const [since, until] = RANGES[range].of(new Date(now));
  return { since: since.toISOString(), until: until.getTime() > now ? undefined : until.toISOString() };
}

/** The ranges that a period is, so that a saved view moves on with the days. On a Monday, today is also this week. */
export function rangesOf({ since, until }: { since?: string; until?: string }, now: number): Range[] {
  return RANGE_KEYS.filter((range) => periodOf(range, now).since === since && periodOf(range, now).until === until);
}

/** A week, or longer if that is what it takes to show the newest run. */
export function defaultRange(newestAt: string | null, now: number): Range {
  const reaches = (range: Range): boolean => Date.parse(newestAt ?? "") >= Date.parse(periodOf(range, now).since);
  return newestAt === null ? "7d" : ((["7d", "30d", "90d"] as const).find(reaches) ?? "1y");
}
