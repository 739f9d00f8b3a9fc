import { expect, test } from "vitest";
import { stretchesOf } from "./changes";

test("a rewritten phrase is one change, and the text around it is common", () => {
  expect(stretchesOf("It left Zürich by rail today", "It left Basel on foot today")).toEqual([
    { left: "It left ", right: "It left ", isChanged: false },
    { left: "Zürich by rail", right: "Basel on foot", isChanged: true },
    { left: " today", right: " today", isChanged: false },
  ]);
});
