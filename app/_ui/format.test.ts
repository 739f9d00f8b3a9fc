import { expect, test } from "vitest";
import { formatBytes, formatCompact, formatCost, formatDuration, UNKNOWN } from "./format";

test.each([
  [0, "0ms"],
  [0.2, "<1ms"],
  [999.7, "1.00s"],
  [9_999, "10.0s"],
  [59_990, "1m 0s"],
  [3_599_900, "1h 0m"],
  [90_000_000, "1d 1h"],
])("a duration of %d ms rounds into the right unit", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("an unknown figure is never shown as zero, and neither is a tiny cost", () => {
  expect([formatCost(null), formatCompact(undefined), formatDuration(NaN)]).toEqual([UNKNOWN, UNKNOWN, UNKNOWN]);
  expect([0, 0.00002, 0.0123, 1234.5].map(formatCost)).toEqual(["$0.00", "<$0.0001", "$0.0123", "$1,234.50"]);
});

test("large figures are shortened", () => {
  expect([9999, 12_345].map(formatCompact)).toEqual(["9,999", "12.3K"]);
  expect([0, 999, 20_400_000].map(formatBytes)).toEqual(["0 B", "999 B", "20.4 MB"]);
});
