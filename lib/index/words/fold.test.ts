import { expect, test } from "vitest";
import { fold } from "./fold";

test.each([
  ["as written", "\u1dc0\u20e8"],
  ["once what is unspoken is dropped", "\u1dc0\u00ad\u20e8\u00ad"],
  ["once decomposed", "\u1dc0\uff9e"],
])("marks that stand in a long row %s are not sorted as one, which takes quadratic time", (_, marks) => {
  const rows = fold(marks.repeat(1000)).split(" ");
  expect(Math.max(...rows.map(({ length }) => length))).toBeLessThanOrEqual(64);
  expect(rows.join("")).toHaveLength(2000);
});
