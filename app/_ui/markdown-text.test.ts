import { expect, test } from "vitest";
import { withBoldClosed } from "./markdown-text";

test.each([
  ["It left **", "It left "],
  ["It left **Zür", "It left **Zür**"],
  ["It left **New ", "It left **New**"],
  ["It left **Zürich*", "It left **Zürich**"],
])("a bold phrase that is being typed is closed: %s", (typed, shown) => {
  expect(withBoldClosed(typed)).toBe(shown);
});

test.each(["It left **Zürich** to", "2 ** 8", "Call `f(**args", "```py\nf(**args"])(
  "other stars are left alone: %s",
  (typed) => expect(withBoldClosed(typed)).toBe(typed),
);
