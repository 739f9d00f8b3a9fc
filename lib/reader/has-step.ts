// Which ids the rows of a run's tree go by.
import { database } from "../db/client";
import { storable } from "../db/sql";
import { isEnding } from "../evidence/event";
import { indexedStepOf } from "../index/steps";
import { asObject } from "../json/value";
import { cutTo } from "../levels/cut";
import { stepEventOf } from "../outline/step-event";
import { hasArrived } from "../outline/tally";
import { readExcerpt } from "../store/log/read-excerpt";
import type { OpenedRun } from "./open-run";

const PLACE = /^#(?:0|[1-9]\d{0,6})$/;

/** Whether `id` could be that of a row with no id of its own, which goes by the position of its event. */
export function hasPlaceShape(id: string): boolean {
  return PLACE.test(id);
}

/** Whether `names` has such a row. Otherwise the id may be a program's own, and hidden. */
export async function isRowByPlace(runKey: number, id: string): Promise<boolean> {
  if (!hasPlaceShape(id)) return false;
  const [db, position] = [await database(), Number(id.slice(1))];
  for await (const { event } of readExcerpt(db, runKey, position, position + 1)) {
    const step = stepEventOf(cutTo(event, "names"));
    if (step === null) return event.type !== "run_created" && !isEnding(event.type);
    // A second end under one id is a step of its own.
    return step.spanId === null || (await db.step.count({ where: { runKey, id, endAt: position } })) > 0;
  }
  return false;
}

/**
 * Whether a row goes by one of these ids at the run's level, or at a lower one that its reader may be viewing. The
 * caller has refused those that the level hides.
 */
export async function hasStep(run: OpenedRun, ids: readonly string[]): Promise<boolean> {
  const runKey = run.row.key;
  for (const id of ids) if (await isRowByPlace(runKey, id)) return true;
  const indexed = await (await database()).step.findMany({ where: { runKey, id: { in: ids.map(storable) } } });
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
