import { setImmediate as nextTurn } from "node:timers/promises";

const LONGEST_TURN_MS = 4;

let turnEndsAt = 0;

/**
 * Lets the thread's other work go first, every few milliseconds. Queries on SQLite never do that by themselves, so a
 * loop over many rows awaits this at each.
 */
export async function shareThread(): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await nextTurn();
  turnEndsAt = performance.now() + LONGEST_TURN_MS;
}
