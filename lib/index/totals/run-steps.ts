// Reads back the shapes of runs' steps, for counting.
import type { Rows, Tx } from "../../db/client";
import { join, query, sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import type { Shape, ShapedStep } from "../../outline/graph/shape";
import { isShort } from "../../outline/step-event";
import { countedUsage } from "../../outline/tally/tallied-step";
import { shareThread } from "../../site/share-thread";
import { costOfCall, ownPricing } from "../own-prices";
import { shapesIn } from "../shapes";
import { indexedStepOf } from "../steps";

const STEPS_AT_ONCE = 500;

export interface CountedStep extends ShapedStep {
  /** In billionths of a dollar. Null for a call that counts and has no price, and undefined for any other step. */
  cost: number | null | undefined;
  /** It cost at least that much. */
  isFloor: boolean;
  /** Another step reports the same response. Only `usage` knows. */
  isDuplicate: boolean;
}

export interface StoredStep {
  cut: CountedStep;
  whole: CountedStep;
}

export async function readSteps(db: Tx, runKeys: readonly number[]): Promise<Map<number, StoredStep[]>> {
  const ownCostOf = await ownPricing(db);
  const steps = new Map(runKeys.map((key): [number, StoredStep[]] => [key, []]));
  for (let last: Rows.Step | undefined; ; await shareThread()) {
    const from = last;
    const later = runKeys.filter((key) => from === undefined || key > Number(from.runKey));
    // The rest of the run that the last page ended in, and then the others, so that each is one range of the index.
    const wheres = [
      ...(from ? [sql`"runKey" = ${from.runKey} AND "id" > ${from.id}`] : []),
      ...(later.length > 0 ? [sql`"runKey" IN (${join(later)})`] : []),
    ];
    const rows: Rows.Step[] = [];
    for (const where of wheres) {
      const room = STEPS_AT_ONCE - rows.length;
      rows.push(
        ...(await query<Rows.Step>(db, sql`SELECT * FROM "Step" WHERE ${where} ORDER BY "runKey", "id" LIMIT ${room}`)),
      );
    }
    for (const row of rows) {
      if (row.shape === null) continue;
      const { id, parentId, isDuplicate } = row;
      const usage = row.usage === null ? null : countedUsage(indexedStepOf(row));
      const { cost, mayBeDearer = false } = usage === null ? {} : costOfCall(usage, ownCostOf);
      const isFloor = usage !== null && (cost === null || mayBeDearer || isShort(usage));
      const position = Math.min(row.startAt ?? Infinity, row.endAt ?? Infinity, row.amendedAt ?? Infinity);
      const stepOf = (shape: Shape): CountedStep =>
        Object.assign(shape, { id, parentId, position, cost, isFloor, isDuplicate });
      const { cut, whole } = shapesIn(row.shape);
      steps.get(Number(row.runKey))?.push({ cut: stepOf(cut), whole: stepOf(whole) });
    }
    if (rows.length < STEPS_AT_ONCE) return steps;
    last = rows.at(-1);
  }
}

export function stepsAt(steps: readonly StoredStep[], level: Level): CountedStep[] {
  return steps.map(({ cut, whole }) => (reaches(level, "bodies") ? whole : cut));
}
