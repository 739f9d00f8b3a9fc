import { expect, test } from "vitest";
import { toolBodiesOf } from "./run";

test("a wrapped tool of the AI SDK has its own arguments and result, without the conversation", () => {
  const call = { toolCallId: "call_1", messages: [{ role: "user", content: "Is it in stock?" }] };
  const bodies = toolBodiesOf({ args: [{ item: "kettle" }, call] }, { outputs: "Two are left." });
  expect(bodies).toEqual({ input: { item: "kettle" }, output: "Two are left." });
});

test("any other traced tool keeps all of its arguments", () => {
  expect(toolBodiesOf({ args: ["kettle", { count: 2 }] }, undefined).input).toEqual({ args: ["kettle", { count: 2 }] });
});
