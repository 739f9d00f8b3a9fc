import { database } from "../db/client";
import { storable } from "../db/sql";
import { indexedStepOf } from "../index/steps";
import { asObject } from "../json/value";
import { stepEventOf } from "../outline/step-event";
import { hasArrived } from "../outline/tally/tallied-step";
import { isRowByPlace } from "../store/log/row-by-place";
import type { OpenedRun } from "./open-run";

/**
 * Whether a row goes by one of these ids at the run's level, or at a lower one that its reader may be viewing. The
 * caller has refused those that the level hides.
 */
export async function hasStep(run: OpenedRun, ids: readonly string[]): Promise<boolean> {
  const [db, runKey] = [await database(), run.row.key];
  for (const id of ids) if (await isRowByPlace(db, run.row, id)) return true;
  const indexed = await db.step.findMany({ where: { runKey, id: { in: ids.map(storable) } } });
  if (indexed.map(indexedStepOf).some(hasArrived)) return true;

  // The index knows neither the hash of a hidden id, nor every parent that has not arrived.
  for await (const { event } of run.events()) {
    const step = stepEventOf(event);
    if (step === null) continue;
    const { span_hash, parent_hash } = asObject(event.data.runglass);
    const known = [step.spanId, step.parentId, step.spanId && span_hash, step.parentId && parent_hash];
    if (ids.some((id) => known.includes(id))) return true;
  }
  return false;
}
