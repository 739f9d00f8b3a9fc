const HOUR_MS = 3_600_000;

export const RANGES = {
  "24h": { label: "24 hours", days: 1 },
  "7d": { label: "7 days", days: 7 },
  "30d": { label: "30 days", days: 30 },
  "90d": { label: "90 days", days: 90 },
  "1y": { label: "Year", days: 365 },
};

export type Range = keyof typeof RANGES;

export const RANGE_KEYS = Object.keys(RANGES) as Range[];

/** A week, or longer if that is what it takes to show a run. */
export function defaultRange(newestAt: string | null, now: number): Range {
  const days = newestAt === null ? 0 : (now - Date.parse(newestAt)) / (24 * HOUR_MS);
  return RANGE_KEYS.slice(1).find((range) => days < RANGES[range].days - 1) ?? "1y";
}

/** It ends with the reader's current hour or day. */
export function periodOf(range: Range, now: number): { since: string; until: string; step: "hour" | "day" } {
  const isHourly = range === "24h";
  const end = isHourly ? now : new Date(now).setHours(24, 0, 0, 0);
  const until = Math.ceil(end / HOUR_MS) * HOUR_MS;
  return {
    since: new Date(until - RANGES[range].days * 24 * HOUR_MS).toISOString(),
    until: new Date(until).toISOString(),
    step: isHourly ? "hour" : "day",
  };
}

const hourName = new Intl.DateTimeFormat("en-US", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const dayName = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric" });

/** A day is named by its middle, since a change of the clocks moves its ends by an hour. */
export function nameOfPeriod({ since, until }: { since: string; until: string }): string {
  const [from, to] = [Date.parse(since), Date.parse(until)];
  return to - from === HOUR_MS ? hourName.format(from) : dayName.format((from + to) / 2);
}
