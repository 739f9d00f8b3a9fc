import { expect, test } from "vitest";
import { scoreRowOf } from "./store";

test("a score without an id is known again by its words, but only with the site's key", () => {
  const idOf = (threadSecret, comment) =>
    scoreRowOf({ threadSecret }, "shop", { runId: "run", name: "tone", value: 0, comment }, null).id;
  expect(idOf("one", "Rude")).toBe(idOf("one", "Rude"));
  expect(idOf("one", "Rude")).not.toBe(idOf("one", "Curt"));
  expect(idOf("one", "Rude")).not.toBe(idOf("two", "Rude"));
});
