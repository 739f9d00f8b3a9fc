import type { Temporal } from "temporal-polyfill";
import { Refusal } from "../../errors/refusal";
import { zoned } from "../../reader/time-zone";
import { HOUR_MS } from "../../site/durations";
import type { OverviewQuery } from "./view";

const MAX_STEPS = 750;
const DEFAULT_DAYS = 7;

type Asked = Pick<OverviewQuery, "since" | "until" | "step" | "zone">;

function startOf(date: Temporal.PlainDate, zone = "UTC"): number {
  return date.toZonedDateTime(zone).epochMilliseconds;
}

function nextHour(from: number, zone: string | undefined): number {
  const { minute, second, millisecond } = zoned(from, zone);
  return from - (minute * 60 + second) * 1000 - millisecond + HOUR_MS;
}

/** The end of each step in turn. With no zone, steps have a fixed length and are counted from `from`. */
function* endsOfSteps(from: number, { step, zone }: Asked): Generator<number> {
  const start = zoned(from, zone);
  if (zone === undefined && step !== "month") {
    const length = { hour: 1, day: 24, week: 7 * 24 }[step] * HOUR_MS;
    for (let end = from + length; ; end += length) yield end;
  }
  // Each is worked out anew, since some clocks change by half an hour.
  if (step === "hour") for (let end = from; ;) yield (end = nextHour(end, zone));
  const day = start.toPlainDate();
  const first = { day, week: day.subtract({ days: day.dayOfWeek - 1 }), month: day.with({ day: 1 }) }[step];
  for (let count = 1; ; count++) yield startOf(first.add({ [`${step}s`]: count }), zone);
}

function defaultSince(end: number, zone: string | undefined): number {
  if (zone === undefined) return end - DEFAULT_DAYS * 24 * HOUR_MS;
  const lastDay = zoned(end - 1, zone).toPlainDate();
  return startOf(lastDay.subtract({ days: DEFAULT_DAYS - 1 }), zone);
}

/** Where the period begins, and where each of its steps ends. With no `until`, the last is the step that is going on. */
export function boundsOf(asked: Asked, now: number): number[] {
  const { since, until, step, zone } = asked;
  const end = until === undefined ? now + 1 : Date.parse(until);
  const defaultEnd = until === undefined && zone === undefined ? Math.ceil(end / HOUR_MS) * HOUR_MS : end;
  const bounds = [since === undefined ? defaultSince(defaultEnd, zone) : Date.parse(since)];
  for (const next of (bounds[0] as number) < end ? endsOfSteps(bounds[0] as number, asked) : []) {
    if (bounds.length > MAX_STEPS) break;
    bounds.push(until === undefined ? next : Math.min(next, end));
    if (next >= end) return bounds;
  }
  const tooLong = `An overview covers at most ${MAX_STEPS} ${step}s. Choose a shorter period${step === "month" ? "" : " or a longer step"}.`;
  throw new Refusal(
    400,
    "bad_period",
    bounds.length > 1
      ? tooLong
      : "The period is empty. Give a since that is before until, or without until before now.",
  );
}

/** For a read with no steps, where an absent end leaves that side open, as in a list. */
export function wholePeriod({ since, until }: Pick<Asked, "since" | "until">): [from: number, to: number] {
  const from = Date.parse(since ?? "0000-01-01T00:00Z");
  return [from, Math.max(from, Date.parse(until ?? "9999-12-31T00:00Z"))];
}
