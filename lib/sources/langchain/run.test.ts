import { expect, test } from "vitest";
import type { Json } from "../../json/value";
import { conversationOf } from "../../outline/conversation/read";
import { eventOf } from "../step-event";
import { bodiesOf, toolBodiesOf } from "./run";

/** Without `rest`, which some protocols leave out. */
function storedCall(inputs: Json, outputs: Json) {
  const { input, output } = bodiesOf("model", inputs, outputs);
  return eventOf({ phase: "end", runId: "run", step: { id: "call", kind: "model", input, output } }).payload;
}

test("a wrapped tool of the AI SDK has its own arguments and result, without the conversation", () => {
  const call = { toolCallId: "call_1", messages: [{ role: "user", content: "Is it in stock?" }] };
  const bodies = toolBodiesOf({ args: [{ item: "kettle" }, call] }, { outputs: "Two are left." });
  expect(bodies).toEqual({ input: { item: "kettle" }, output: "Two are left.", rest: { tool_call_id: "call_1" } });
});

test("any other traced tool keeps all of its arguments", () => {
  expect(toolBodiesOf({ args: ["kettle", { count: 2 }] }, undefined).input).toEqual({ args: ["kettle", { count: 2 }] });
});

test.each<Json[]>([
  ["kettle", { toolCallId: "call_1", customer: "Ada" }],
  ["kettle", { toolCallId: "call_1", messages: [], experimental_context: { customer: "Ada" } }],
  ["kettle", { toolCallId: "call_1", messages: [] }, "Ada"],
])("what else a tool is handed is stored: %j %j", (...args) => {
  expect(JSON.stringify(toolBodiesOf({ args }, undefined))).toContain("Ada");
});

test.each<Json>([
  { args: [{ model: "gpt-5" }, "Ask Ada"] },
  { args: [{ model: "gpt-5", messages: [] }, { customer: "Ada" }] },
  { args: [{ model: "gpt-5" }], kwargs: { prompt: "Ask Ada" } },
])("every argument of a traced model call is stored: %j", (inputs) => {
  expect(JSON.stringify(storedCall(inputs, "Done"))).toContain("Ada");
});

test.each<Json>([
  { content: "Two are left.", sources: ["Ada"] },
  { content: "", tool_calls: [{ id: "call_1", name: "ask", args: { whom: "Ada" } }] },
  { reasoning: "She knows.", answer: "Ada" },
  { text: "Ask Ada", media: { url: "https://example.com/a.png" } },
])("all of a program's own reply is stored: %j", (outputs) => {
  expect(JSON.stringify(storedCall({}, outputs))).toContain("Ada");
});

test("a reply with reasoning beside its text is still an answer", () => {
  const { response } = conversationOf(storedCall({}, { text: "Two are left.", reasoning: "I counted." }));
  expect(response[0]?.parts).toEqual([{ type: "text", text: "Two are left." }]);
});
