// Replies in the shapes that these integrations gave.
import { expect, test } from "vitest";
import type { JsonObject } from "../json/value";
import { factsOfUpload } from "./langsmith/facts";
import { readBatch } from "./langsmith/upload";
import { callOfReply } from "./reply";

const counted = { input_tokens: 900, output_tokens: 50, input_token_details: { cache_creation: 300 } };
const ofBedrock = {
  cacheDetails: [
    { ttl: "5m", inputTokens: 100 },
    { ttl: "1h", inputTokens: 200 },
  ],
};
const written = { input: 900, output: 50, cacheWrite: 300, cacheWriteHour: 200 };

test.each<[string, JsonObject]>([
  ["Anthropic", { usage: { cache_creation: { ephemeral_1h_input_tokens: 200 } } }],
  ["Bedrock", { metadata: { usage: ofBedrock } }],
])("a stream of LangChain.js keeps the lifetime of %s's cache writes", (_, about) => {
  expect(callOfReply({ response_metadata: about, usage_metadata: counted }).usage).toEqual(written);
});

test("so does one of wrapAISDK, whose counts are not in its reply", () => {
  const run = {
    id: "0198f3a2-7c11-7000-8000-000000000001",
    run_type: "llm",
    end_time: 1_790_000_000_000,
    outputs: { content: "At noon.", providerMetadata: { bedrock: { usage: ofBedrock } } },
    extra: { metadata: { usage_metadata: counted } },
  };
  const [fact] = factsOfUpload(readBatch(Buffer.from(JSON.stringify({ post: [run] }))));
  expect(fact).toMatchObject({ step: { usage: written } });
});

const ofGemini = (cache_read: number) => ({
  input_tokens: 700,
  output_tokens: 20,
  total_tokens: 750,
  input_token_details: { cache_read },
});

test.each([
  [500, 500],
  [1500, undefined],
])("of 700 input tokens, the %i cached ones of @langchain/google-genai count as %s", (cached, cacheRead) => {
  const reply = { response_metadata: { model_provider: "google-genai" }, usage_metadata: ofGemini(cached) };
  expect(callOfReply(reply, "gemini-2.5-flash").usage).toEqual({ input: 700, output: 50, reasoning: 30, cacheRead });
});

test("@langchain/google has its cached tokens beside a message that was not streamed", () => {
  const reply = { response_metadata: { usageMetadata: ofGemini(500) } };
  expect(callOfReply(reply, "gemini-2.5-flash").usage).toMatchObject({ input: 700, cacheRead: 500 });
});

test("a stream of LangChain.js says why Bedrock's reply ended", () => {
  const reply = { response_metadata: { messageStop: { stopReason: "max_tokens" } } };
  expect(callOfReply(reply).finishReason).toBe("max_tokens");
});
