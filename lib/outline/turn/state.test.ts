// A conversation link shows these words to a customer, so a state's documents must not pass for them.
import { expect, test } from "vitest";
import { textOf } from "../conversation/message";
import { inputOfStep } from "./input";
import { replyOfStep } from "./reply";

test.each([
  { role: "assistant", text: "Rain" },
  { role: "assistant", text: "Rain", output: { city: "Oslo" } },
  { role: "assistant", text: "handbook", answer: "Rain" },
  { role: "model", text: "handbook", response: "Rain" },
  { role: "assistant", text: "handbook", messages: [{ role: "assistant", text: "Rain" }] },
  { candidates: [{ text: "handbook" }], answer: "Rain" },
  { candidates: null, type: "memo", text: "handbook", answer: "Rain" },
  { choices: [{ content: "handbook" }], response: "Rain" },
  { choices: [{ text: "Rain", finish_reason: "stop" }] },
  { candidates: [{ content: { parts: [{ text: "Rain" }] } }] },
  { generations: [[{ text: "Rain" }]] },
])("the reply in %j is not its document", (output) => {
  expect(replyOfStep({ output })).toEqual({ text: "Rain" });
});

test.each([
  { role: "tool", text: "handbook", result: "handbook" },
  { role: "assistant", text: "handbook", toolCalls: [{ toolName: "find", input: { text: "handbook" } }] },
  { candidates: [{ text: "handbook" }] },
  [{ text: "handbook" }],
])("%j has no reply", (output) => {
  expect(replyOfStep({ output })?.text ?? null).toBeNull();
});

test.each([
  { role: "user", text: "Weather?" },
  { role: "user", text: "handbook", question: "Weather?" },
  { role: "admin", text: "handbook", messages: [{ role: "user", content: "Weather?" }] },
])("the user's words in %j are not its document", (input) => {
  expect(textOf(inputOfStep({ input })?.messages ?? [])).toBe("Weather?");
});
