import { workerData } from "node:worker_threads";
import { singleton } from "../site/singleton";

/** How many runs have a viewer. The threads of a server share its memory. */
export const watchedRuns = singleton(
  "watched-runs",
  () => (workerData as { watchedRuns?: Int32Array } | null)?.watchedRuns ?? new Int32Array(new SharedArrayBuffer(4)),
);

export function isAnyRunWatched(): boolean {
  return Atomics.load(watchedRuns(), 0) > 0;
}
