import { expect, test } from "vitest";
import { durationOf } from "./shape";

test("a model call that ends as it begins has no duration, though a tool may be that quick", () => {
  expect(durationOf({ kind: "model", start: 5, end: 5 })).toBeNull();
  expect(durationOf({ kind: "model", start: 5, end: 5.2 })).toBe(0);
  expect(durationOf({ kind: "tool", start: 5, end: 5 })).toBe(0);
});
