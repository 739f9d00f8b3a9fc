import { expect, test } from "vitest";
import { failureOf } from "./ending";

test("a failure's stack goes on with its causes, each once", () => {
  const refused = new Error("connect ECONNREFUSED");
  const error = new TypeError("fetch failed", { cause: new AggregateError([refused], "every address") });
  refused.cause = error;
  const { message, stack = "" } = failureOf(error);
  expect(message).toBe("fetch failed");
  expect(stack.split("\n").filter((line) => !line.startsWith(" "))).toEqual([
    "TypeError: fetch failed",
    "Caused by: AggregateError: every address",
    "Caused by: Error: connect ECONNREFUSED",
  ]);
});

test("what is thrown without a stack gets none", () => {
  expect(failureOf("out of stock").stack).toBeUndefined();
});
