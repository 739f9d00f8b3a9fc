import { expect, test } from "vitest";
import { nodeWords } from "./node-words";

test("a node's id is put in words, and other text stays as it was typed", () => {
  expect(nodeWords("step/agent%3A:tools")).toBe("tools in Agent");
  for (const typed of ["tools", "foo:bar", "step/finder:tools"]) expect(nodeWords(typed)).toBe(typed);
});
