import { Temporal } from "temporal-polyfill";
import { database, type Rows } from "../../db/client";
import { query, sql } from "../../db/sql";
import { logTime } from "../../outline/log-time";

type Alert = Pick<Rows.Alert, "project" | "timeZone">;

export function zoneOf({ timeZone }: Alert): string {
  return timeZone ?? "UTC";
}

export function boundsOfDay(alert: Alert, date: string): { since: Temporal.Instant; until: Temporal.Instant } {
  const startOf = (days: number): Temporal.Instant =>
    Temporal.PlainDate.from(date).add({ days }).toZonedDateTime(zoneOf(alert)).toInstant();
  return { since: startOf(0), until: startOf(1) };
}

/** A run counts on the day that it began, as in the overview. */
export async function costOfDay(alert: Alert, date: string): Promise<number> {
  const { since, until } = boundsOfDay(alert, date);
  const [sum] = await query<{ usd: number | null }>(
    await database(),
    sql`SELECT sum("costUsd") AS "usd" FROM "Run" WHERE "project" = ${alert.project}
        AND "listedAt" >= ${logTime(since.epochMilliseconds)} AND "listedAt" < ${logTime(until.epochMilliseconds)}
        AND NOT "hidden" AND NOT "sample" AND NOT "isOther"`,
  );
  return Math.round((sum?.usd ?? 0) * 1e9) / 1e9;
}
