import { database } from "../db/client";
import { asObject } from "../json/value";
import { cutTo } from "../levels/cut";
import { stepEventOf } from "../outline/step-event";
import { readEvents } from "../store/log/read-events";
import type { OpenedRun } from "./open-run";

/**
 * Whether a step goes by one of these ids at the run's level, or at a lower one that its reader may be viewing. There a
 * hidden id gives way to its hash, or to the position of its event. The index knows neither, so this reads the log.
 */
export async function hasStep({ row, level }: OpenedRun, ids: readonly string[]): Promise<boolean> {
  for await (const { event, position } of readEvents(await database(), row)) {
    const shown = cutTo(event, level);
    const spanId = stepEventOf(shown)?.spanId;
    const known = [`#${position}`, spanId, spanId && asObject(shown.data.runglass).span_hash];
    if (ids.some((id) => known.includes(id))) return true;
  }
  return false;
}
