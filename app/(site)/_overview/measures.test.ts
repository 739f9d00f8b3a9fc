import { expect, test } from "vitest";
import { measureOfScore } from "./measures";

test.each([
  [{ count: 6, labels: 0, mean: 3 }, "on average, of 6 scores"],
  [{ count: 6, labels: 5, mean: 3 }, "on average, of 1 score, beside 5 labels"],
])("a mean is said to be of the numbers alone: %o", (total, words) => {
  expect(measureOfScore({ name: "grade", type: "number", series: [], ...total }).headline(total)).toEqual(["3", words]);
});
