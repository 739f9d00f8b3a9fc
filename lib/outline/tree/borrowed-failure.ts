import { mayBorrowFailure } from "../clients";
import type { Outline } from "./outline";

/** Only `bodies` can tell whose error a root has, and the run's ending carries that verdict to every level. */
export function clearBorrowedFailures({ runRecords, steps }: Outline): void {
  if (runRecords.at(-1)?.item.event !== "run_completed") return;
  for (const step of steps.values()) {
    if (step.failed && step.records.some(({ item }) => mayBorrowFailure(item)))
      Object.assign(step, { failed: false, error: null, errorClass: null });
  }
}
