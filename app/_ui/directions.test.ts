import { expect, test } from "vitest";
import { mixesDirections } from "./directions";

test.each([
  ["Re: ההזמנה", true],
  ["أين طلبي from Zürich", true],
  ["注文 ההזמנה", true],
  ["ההזמנה (17) נשלחה.", false],
  ["Where is 注文 17?", false],
  ["", false],
])("whether %j mixes directions: %s", (text, mixes) => {
  expect(mixesDirections(text)).toBe(mixes);
});
