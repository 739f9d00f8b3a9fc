// Replies in the shapes that these integrations gave.
import { expect, test } from "vitest";
import { answerIn } from "../record/messages";
import { modelResultOf } from "./results";

const resultOf = (message: object, name: string) => modelResultOf({ generations: [[{ message }]] }, { name });

test("the thinking of @langchain/google is kept, and is no part of the answer", () => {
  const content = [
    { type: "text", thought: true, text: "The table says 12:04." },
    { type: "text", text: "At noon." },
  ];
  const parts = [
    { part_kind: "thinking", content: "The table says 12:04." },
    { part_kind: "text", content: "At noon." },
  ];
  expect(resultOf({ content }, "gemini-2.5-flash").output).toEqual([{ kind: "response", parts }]);
  expect(answerIn({ role: "assistant", content })).toBe("At noon.");
});

const usage = {
  cacheDetails: [
    { ttl: "5m", inputTokens: 100 },
    { ttl: "1h", inputTokens: 200 },
  ],
};

test.each([{ usage }, { metadata: { usage } }])("Bedrock's hour-long cache writes are found in %j", (about) => {
  const counted = { input_tokens: 900, output_tokens: 50, input_token_details: { cache_creation: 300 } };
  expect(resultOf({ response_metadata: about, usage_metadata: counted }, "us.anthropic.claude")).toMatchObject({
    usage: { input: 900, cacheWrite: 300 },
    spend: { cache_write_1h_tokens: 200 },
  });
});

test.each([
  [500, 500],
  [1500, undefined],
])("of 700 input tokens, the %i cached ones of @langchain/google-genai count as %s", (cache_read, cacheRead) => {
  const counted = { input_tokens: 700, output_tokens: 20, total_tokens: 750, input_token_details: { cache_read } };
  const message = { response_metadata: { model_provider: "google-genai" }, usage_metadata: counted };
  expect(resultOf(message, "gemini-2.5-flash").usage).toEqual({ input: 700, output: 50, reasoning: 30, cacheRead });
});

const stop = { stopReason: "max_tokens" };

test.each([stop, { messageStop: stop }])("why Bedrock's reply ended is found in %j", (about) => {
  expect(resultOf({ response_metadata: about }, "us.anthropic.claude").finishReason).toBe("max_tokens");
});
