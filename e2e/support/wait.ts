import { setTimeout as sleep } from "node:timers/promises";

/** The first truthy result. The limit only ends a test that would hang: it measures nothing. */
export async function until<Value>(look: () => Value | Promise<Value>, what = "a condition", limitMs = 180_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(40)) {
    const value = await look();
    if (value) return value as NonNullable<Value>;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
