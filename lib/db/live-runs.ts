// What the threads of a server tell each other of live runs, through memory that they share.
import { setTimeout as sleep } from "node:timers/promises";
import { workerData } from "node:worker_threads";
import { singleton } from "../site/singleton";
import { dialect } from "./client";

const [WATCHED_RUNS, IS_WRITING] = [0, 1];

// Several live commits long, and short enough that a stream of them cannot starve other work.
const LONGEST_WAIT_MS = 40;

export const liveRuns = singleton(
  "live-runs",
  () => (workerData as { liveRuns?: Int32Array } | null)?.liveRuns ?? new Int32Array(new SharedArrayBuffer(8)),
);

export function countWatchedRuns(more: number): void {
  Atomics.add(liveRuns(), WATCHED_RUNS, more);
}

export function isAnyRunWatched(): boolean {
  return Atomics.load(liveRuns(), WATCHED_RUNS) > 0;
}

export function noteLiveWrites(isWriting: boolean): void {
  Atomics.store(liveRuns(), IS_WRITING, Number(isWriting));
}

/** SQLite's write lock goes to whoever asks at the right moment. Work that can wait awaits this before it asks. */
export async function afterLiveWrites(): Promise<void> {
  if (dialect() !== "sqlite") return;
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while (Atomics.load(liveRuns(), IS_WRITING) === 1 && performance.now() < deadline) await sleep(1);
}
