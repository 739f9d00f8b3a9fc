import { expect, test } from "vitest";
import { windowOf } from "./text-window";

test.each([
  [0, 9, "a🙂cd🙂", false],
  [0, Infinity, "a🙂cd🙂", false],
  [0, 2, "a🙂…", true],
  [2, 2, "…cd…", true],
  [4, 2, "…🙂", false],
  [6, 2, "", false],
  [-2, 2, "…d🙂", false],
  [-2, 9, "…d🙂", false],
  [-4, 2, "…🙂c…", true],
  [-6, 2, "a…", true],
  [-8, 2, "", true],
])("a window at %i of %d characters holds %j", (offset, length, shown, goesOn) => {
  expect(windowOf("a🙂cd🙂", { offset, length })).toEqual({ shown, goesOn });
});
