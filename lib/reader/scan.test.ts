import { afterEach, expect, test, vi } from "vitest";
import { ifQuick, runsOf } from "./scan";

afterEach(() => vi.useRealTimers());

test("a read that is late only as its last leg ends is not given up", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const result = await ifQuick(async (scan) => {
    const leg = scan.expect(runsOf("support", {}));
    vi.advanceTimersByTime(1000);
    await leg.finish();
    return "counted";
  });
  expect(result).toBe("counted");
});
