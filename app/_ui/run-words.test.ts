import { expect, test } from "vitest";
import { costWords } from "./run-words";

test("a cost that leaves some calls out is never written as exact, or as less than something", () => {
  expect([0, 0.00004, 0.5, null].map((cost) => costWords(cost, true))).toEqual(["≥$0.00", ">$0", "≥$0.500", "–"]);
  expect([0, 0.00004].map((cost) => costWords(cost, false, true))).toEqual(["$0.00", "<$0.0001"]);
});
