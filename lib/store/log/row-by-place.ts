// A row of the tree with no id of its own goes by the position of its event, such as `#3`. That is no content.
import type { Tx } from "../../db/client";
import { isEnding } from "../../evidence/event";
import type { RunName } from "../../evidence/run-id";
import { cutTo } from "../../levels/cut";
import { stepEventOf } from "../../outline/step-event";
import { readEventAt } from "./read-events";

const PLACE = /^#(?:0|[1-9]\d{0,6})$/;

/** Whether `names` has such a row. Otherwise the id may be a program's own, and hidden. */
export async function isRowByPlace(db: Tx, { project, id: runId }: RunName, id: string): Promise<boolean> {
  if (!PLACE.test(id)) return false;
  const run = await db.run.findUnique({ where: { project_id: { project, id: runId } }, select: { key: true } });
  if (run === null) return false;
  const position = Number(id.slice(1));
  const event = (await readEventAt(db, run.key, position))?.event;
  if (event === undefined) return false;
  const step = stepEventOf(cutTo(event, "names"));
  if (step === null) return event.type !== "run_created" && !isEnding(event.type);
  // A second end under one id is a step of its own.
  return step.spanId === null || (await db.step.count({ where: { runKey: run.key, id, endAt: position } })) > 0;
}
