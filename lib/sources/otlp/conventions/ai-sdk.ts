import { asArray, asFinite, asObject, asString, type Json } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { tokensOf, type Habit } from "../../../outline/tokens";
import type { Details } from "../../fact";
import { countOf, wordOf } from "../../fields";
import { modelOf } from "../../reply";
import { dollarsOf, fullestOf, providersCountsIn, usageOf, withHourWrites, type UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import { refusedCallsIn } from "./ai-sdk-refusals";
import { prefixed, takeUsage, type Convention } from "./convention";
import { genAiCallOf, readGenAi } from "./gen-ai";

const usage = (...keys: string[]): string[] => prefixed("ai.usage.", ...keys);

const USAGE: UsageSpelling = {
  input: usage("inputTokens", "promptTokens", "tokens"),
  output: usage("outputTokens", "completionTokens"),
  total: usage("totalTokens"),
  cacheRead: usage("inputTokenDetails.cacheReadTokens", "cachedInputTokens"),
  cacheWrite: usage("inputTokenDetails.cacheWriteTokens"),
  reasoning: usage("outputTokenDetails.reasoningTokens", "reasoningTokens"),
};

/**
 * Version 5 passes on a provider's own counts. Version 6 adds them up, and from 6.0.119 shows that by its details.
 * Before then, only a user agent tells the two apart.
 */
function habitOf(attributes: Attributes, provider: string): Habit {
  const version = /\bai\/(\d+)/.exec(asString(attributes.get("ai.request.headers.user-agent")) ?? "")?.[1];
  if (attributes.has("ai.usage.inputTokenDetails.noCacheTokens") || Number(version) >= 6) return {};
  return {
    cacheIsApart: /anthropic|bedrock/.test(provider) || undefined,
    reasoningIsApart: /^google\.|^xai/.test(provider),
    totalIsSum: version !== undefined,
  };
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

/** The provider's own counts are the only ones to give a cache write's lifetime, and in version 5 the write itself. */
function billOf(attributes: Attributes, call: Details): Pick<Details, "usage" | "serviceTier" | "cost"> {
  const metadata = asObject(unwrapJson(attributes.get("ai.response.providerMetadata") ?? null));
  const { anthropic, google, vertex, openai, openrouter } = metadata;
  const own = usageOf(asObject(anthropic).usage ?? asObject(google ?? vertex).usageMetadata, call.model);
  // Anthropic counts a compaction among its `iterations` alone, and the SDK adds those up.
  if (own && asArray(asObject(anthropic).iterations).length > 0)
    own.input = Math.max(own.input ?? 0, call.usage?.input ?? 0);
  // In a stream, Anthropic's are those of the first chunk.
  const usage = fullestOf(own && { ...own, output: Math.max(own.output ?? 0, call.usage?.output ?? 0) }, call.usage);
  return {
    usage: withHourWrites(usage, providersCountsIn(metadata)),
    serviceTier: wordOf(asObject(openai).serviceTier) ?? call.serviceTier,
    cost: dollarsOf(asObject(asObject(openrouter).usage).cost) ?? call.cost,
  };
}

function callOf(attributes: Attributes, library: string, isEmbedding: boolean): Details {
  const call = genAiCallOf(attributes, library, isEmbedding ? "embedding" : "model");
  // Such as "openai.chat": the provider, and which of its APIs.
  const api = attributes.word("ai.model.provider") ?? call.provider;
  const asked = wordOf(attributes.get("ai.model.id"));
  const model = modelOf(attributes.word("ai.response.model", "ai.model.id"), asked) ?? call.model;
  const usage = takeUsage(attributes, USAGE, model, habitOf(attributes, api ?? "")) ?? call.usage;
  const firstChunkMs = asFinite(attributes.take("ai.response.msToFirstChunk"));
  return {
    kind: call.kind,
    model,
    provider: api?.split(".")[0],
    ...billOf(attributes, { ...call, model, usage }),
    wasAccepted: call.wasAccepted,
    responseId: wordOf(attributes.get("ai.response.id")) ?? call.responseId,
    finishReason: attributes.word("ai.response.finishReason") ?? call.finishReason,
    firstTokenMs: firstChunkMs === null ? call.firstTokenMs : Math.round(firstChunkMs),
    input: attributes.json("ai.prompt.messages", "ai.values") ?? call.input,
    output: replyOf(attributes) ?? call.output,
  };
}

/** Version 7 follows the GenAI conventions, and has what they lack in `ai.*` attributes if it is asked to. */
export const readAiSdk7: Convention = (span, library) => {
  if (library !== "gen_ai") return undefined;
  const call = readGenAi(span, library);
  // No later model call is told of the last step's results.
  if (call?.kind === "agent") call.calls = refusedCallsIn(call.output, span.end);
  if (call?.kind !== "model") return call;
  call.calls = refusedCallsIn(call.input, span.start);
  const reasoning = countOf(span.attributes.take("ai.usage.outputTokenDetails.reasoningTokens"));
  if (call.usage !== undefined && reasoning !== undefined) call.usage = tokensOf({ ...call.usage, reasoning });
  return Object.assign(call, billOf(span.attributes, call));
};

/** The `ai.*` attributes of the Vercel AI SDK 5 and 6. */
export const readAiSdk: Convention = (span, library) => {
  const { attributes } = span;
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
  if (operation.endsWith(".doEmbed")) return callOf(attributes, library, true);
  if (/\.do(Stream|Generate)$/.test(operation)) {
    const call = callOf(attributes, library, false);
    return Object.assign(call, { calls: refusedCallsIn(call.input, span.start) });
  }
  if (!/^ai\.(generate|stream)/.test(operation)) return { kind: "chain" };
  return {
    kind: "agent",
    agent: attributes.word("ai.telemetry.functionId"),
    input: attributes.json("ai.prompt"),
    output: attributes.take("ai.response.text") ?? attributes.json("ai.response.object"),
  };
};
