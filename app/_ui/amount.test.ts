import { expect, test } from "vitest";
import { amountFault, amountIn } from "./amount";

test.each([
  ["0,5", 0.5],
  ["0,075", 0.075],
  ["12,50", 12.5],
  [" $2.50 ", 2.5],
  ["2,5 USD", 2.5],
  [".5", 0.5],
  ["0", 0],
  ["1e-7", 1e-7],
  ["1,250.50", 1250.5],
  ["1,000,000", 1e6],
  ["10 000", 1e4],
  ["２．５", 2.5],
  [" ", null],
])("%j is %s", (typed, amount) => {
  expect(amountIn(typed)).toBe(amount);
  expect(amountFault(typed, false)).toBe("");
});

test.each(["1,250", "€2", "-1", "$", "1.2.3", "1 2", "0x10", "free", " "])("%j is refused, not guessed at", (typed) => {
  expect(amountFault(typed, true)).toContain("Type a number");
});

test("a figure over its limit is refused", () => {
  expect(amountFault("99,5", true, 99)).toContain("at most 99");
});
