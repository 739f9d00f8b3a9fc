// A run's scores as rows of the totals, one for each name and type.
import type { Rows, Tx } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { groupBy } from "../../json/group-by";
import { NO_SPEND } from "./figures";
import { bitOf, kindOf, type RunClass } from "./kinds";
import type { Membership } from "./memberships";

// Sums are whole numbers of this unit, since taking a float away again would leave some of it behind.
const UNITS = 2n ** 80n;

export type CountedScore = Pick<Rows.Score, "name" | "type" | "number">;

function inUnits(number: number): bigint {
  return Number.isInteger(number) ? BigInt(number) * UNITS : BigInt(Math.round(number * Number(UNITS)));
}

export function meanOf(sum: bigint, count: number): number {
  const mean = sum / BigInt(count);
  return Number(mean / UNITS) + Number(mean % UNITS) / Number(UNITS);
}

export function scoreOfRow(value: string): Pick<CountedScore, "name" | "type"> {
  const space = value.indexOf(" ");
  return { type: value.slice(0, space), name: value.slice(space + 1) };
}

/** Each score counts as a call. */
export function scoreRows(runClass: RunClass, scores: readonly CountedScore[]): Membership<string>[] {
  const kind = kindOf("score", runClass, bitOf("usage") | bitOf("bodies"));
  return Array.from(
    groupBy(scores, ({ type, name }) => `${type} ${name}`),
    ([value, own]) => {
      const sum = own.reduce((total, { number }) => total + inUnits(number ?? 0), 0n);
      return [kind, value, NO_SPEND, [own.length, 0, []], String(sum)];
    },
  );
}

/** By the runs' keys. */
export async function readScores(db: Tx, runKeys: readonly number[]): Promise<Map<number, CountedScore[]>> {
  const rows = await query<CountedScore & { key: number | bigint }>(
    db,
    sql`SELECT "key", "name", "type", "number" FROM "Run" CROSS JOIN "Score"
        WHERE "key" IN (${join(runKeys)}) AND "Score"."project" = "Run"."project" AND "runId" = "Run"."id"`,
  );
  return groupBy(rows, ({ key }) => Number(key));
}
