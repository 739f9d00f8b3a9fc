import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = { shortest: 20, longest: 200 };

/** The first truthy result. The limit only ends a test that would hang: it measures nothing. */
export async function until<Value>(look: () => Value | Promise<Value>, what = "a condition", limitMs = 180_000) {
  const began = performance.now();
  for (let waited = 0; waited < limitMs; waited = performance.now() - began) {
    const value = await look();
    if (value) return value as NonNullable<Value>;
    // Each look takes a core from the work that is waited for, so a long wait looks less often.
    await sleep(Math.min(PAUSE_MS.longest, Math.max(PAUSE_MS.shortest, waited / 16)));
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
