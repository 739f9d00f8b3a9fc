import type { FileRun } from "../features/transfer/files/outbox";
import { counted } from "../outline/counted";
import { tell } from "./output";

/** With more runs than this, only those that need a look get a line. */
const RUNS_TOLD = 50;

export function resultOf({ refused, changed }: FileRun): "refused" | "stored" | "unchanged" {
  return refused !== undefined ? "refused" : changed ? "stored" : "unchanged";
}

export function tellRuns(runs: readonly FileRun[]): void {
  for (const run of runs) {
    const stored = run.changed ? "stored" : "already stored";
    if (run.refused !== undefined) tell(`${run.id}: not stored. ${run.refused}`);
    else if (run.faults.length > 0) tell(`${run.id}: ${stored} in part. ${run.faults.join(" ")}`);
    else if (runs.length <= RUNS_TOLD) tell(`${run.id}: ${stored}`);
  }
}

export function tellProgress(share: number, runs: number): void {
  tell(`${Math.min(100, Math.floor(share * 100))}% read, ${counted(runs, "run")} so far`);
}

/** A line of a dry run. */
export function listingOf({ id, source, startedAt, steps, cwd }: FileRun): string {
  const began = startedAt === undefined ? "undated" : `${new Date(startedAt / 1000).toISOString().slice(0, 16)}Z`;
  return [id, source, began, counted(steps, "step"), cwd ?? []].flat().join("\t");
}
