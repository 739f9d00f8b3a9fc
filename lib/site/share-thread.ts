import { getPriority, setPriority } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";

const LONGEST_TURN_MS = 4;

// A turn of the event loop that is shorter than this had nothing to do.
const IDLE_TURN_MS = 0.1;
const LONGEST_GIVING_WAY_MS = 20;

// About a third of a contested core.
const PRIORITY_STEPS = 5;
const LOWEST_PRIORITY = 19;

let turnEndsAt = 0;

async function afterTurn(pause: () => Promise<unknown>): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await pause();
  turnEndsAt = performance.now() + LONGEST_TURN_MS;
}

/**
 * Lets the thread's other work go first, every few milliseconds. Queries on SQLite never do that by themselves, so a
 * loop over many rows awaits this at each.
 */
export function shareThread(): Promise<void> {
  return afterTurn(nextTurn);
}

/** A request or a feed's item takes several turns of the event loop. This waits until none is under way, but not long. */
export async function giveWay(isUrgent: () => boolean = () => false): Promise<void> {
  const deadline = performance.now() + LONGEST_GIVING_WAY_MS;
  for (let idleTurns = 0; idleTurns < 2;) {
    const began = performance.now();
    await nextTurn();
    if (began > deadline || isUrgent()) return;
    idleTurns = performance.now() - began < IDLE_TURN_MS ? idleTurns + 1 : 0;
  }
}

/** As `shareThread`, for work that takes seconds anyway. */
export function takeSpareTime(): Promise<void> {
  return afterTurn(giveWay);
}

/** For work that cannot be divided. If it turns out long, whatever came meanwhile is answered before the next piece. */
export async function inOnePiece<Result>(work: () => Result): Promise<Result> {
  const began = performance.now();
  const result = work();
  if (performance.now() - began > LONGEST_TURN_MS) await giveWay();
  return result;
}

/** Has the calling thread leave a busy core to the others. Only on Linux is a priority a thread's own. */
export function lowerThreadPriority(): void {
  if (process.platform === "linux") setPriority(Math.min(LOWEST_PRIORITY, getPriority() + PRIORITY_STEPS));
}
