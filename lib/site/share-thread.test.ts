import { expect, test } from "vitest";
import { shareThread } from "./share-thread";

test("a loop that never waits for anything else lets other work run", async () => {
  for (let round = 0; round < 3; round++) {
    let hasRun = false;
    setImmediate(() => (hasRun = true));
    for (const deadline = Date.now() + 10_000; !hasRun && Date.now() < deadline;) await shareThread();
    expect(hasRun).toBe(true);
  }
});
