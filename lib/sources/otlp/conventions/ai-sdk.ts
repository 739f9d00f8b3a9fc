import { asArray, asFinite, asObject, asString, type Json } from "../../../json/value";
import type { Details, Usage } from "../../fact";
import { withCacheIncluded } from "../../usage";
import type { Attributes } from "../attributes";
import { genAiCallOf } from "./gen-ai";

function usageOf(attributes: Attributes, provider: string | undefined, shared: Usage | undefined): Usage {
  // Version 5 passes on the count of a provider that leaves the cache out. Version 6 adds it, and gives the details.
  const isVersion5 = !attributes.has("ai.usage.inputTokenDetails.noCacheTokens");
  const usage = {
    input: attributes.count("ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens") ?? shared?.input,
    output: attributes.count("ai.usage.outputTokens", "ai.usage.completionTokens") ?? shared?.output,
    cacheRead: attributes.count("ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"),
    cacheWrite: attributes.count("ai.usage.inputTokenDetails.cacheWriteTokens"),
    reasoning: attributes.count("ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"),
  };
  return withCacheIncluded(usage, isVersion5 && (provider === "anthropic" || provider === "amazon-bedrock"));
}

function replyOf(attributes: Attributes): Json | undefined {
  const reasoning = asString(attributes.take("ai.response.reasoning"));
  const text = asString(attributes.take("ai.response.text", "ai.response.object"));
  const calls = asArray(attributes.json("ai.response.toolCalls"));
  const content = [
    ...(reasoning ? [{ type: "reasoning", text: reasoning }] : []),
    ...(text ? [{ type: "text", text }] : []),
    ...calls.map((call) => ({ ...asObject(call), type: "tool-call" })),
  ];
  return content.length === 0 ? undefined : [{ role: "assistant", content }];
}

function callOf(attributes: Attributes, isEmbedding: boolean): Details {
  const call = genAiCallOf(attributes, isEmbedding ? "embedding" : "model");
  // Such as "openai.chat": the provider, and which of its APIs.
  const provider = (attributes.word("ai.model.provider") ?? call.provider)?.split(".")[0];
  const firstChunkMs = asFinite(attributes.take("ai.response.msToFirstChunk"));
  return {
    kind: call.kind,
    model: attributes.word("ai.response.model", "ai.model.id") ?? call.model,
    provider,
    usage: usageOf(attributes, provider, call.usage),
    finishReason: attributes.word("ai.response.finishReason") ?? call.finishReason,
    firstTokenMs: firstChunkMs === null ? call.firstTokenMs : Math.round(firstChunkMs),
    input: attributes.json("ai.prompt.messages", "ai.values") ?? call.input,
    output: replyOf(attributes) ?? call.output,
  };
}

/** The `ai.*` attributes of the Vercel AI SDK 5 and 6. */
export function readAiSdk(attributes: Attributes): Details | undefined {
  const operation = attributes.word("ai.operationId");
  if (operation === undefined) return undefined;

  if (operation === "ai.toolCall") {
    return {
      kind: "tool",
      tool: attributes.word("ai.toolCall.name"),
      input: attributes.json("ai.toolCall.args", "ai.toolCall.input"),
      output: attributes.json("ai.toolCall.result", "ai.toolCall.output"),
    };
  }
  if (/\.do(Stream|Generate|Embed)$/.test(operation)) return callOf(attributes, operation.endsWith("Embed"));
  if (!/^ai\.(generate|stream)/.test(operation)) return { kind: "chain" };
  return {
    kind: "agent",
    agent: attributes.word("ai.telemetry.functionId"),
    input: attributes.json("ai.prompt"),
    output: attributes.take("ai.response.text") ?? attributes.json("ai.response.object"),
  };
}
