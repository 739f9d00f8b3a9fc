import { tryParseJson } from "../../../json/parse";
import { literalOf } from "../../../json/python-repr";
import { asArray, asObject, asString, type Json } from "../../../json/value";
import type { Details } from "../../fact";
import { labelTextOf } from "../../fields";
import { fullestOf, usageOf } from "../../usage";
import type { Attributes } from "../attributes";
import type { Span } from "../wire";
import type { Convention, Reading } from "./convention";
import { genAiCallOf, genAiToolOf } from "./gen-ai";
import { copyOf } from "./lite-llm-copy";
import { takeFailedCalls } from "./lite-llm-failures";
import { readOpenLlmetry } from "./open-llmetry";

/** The tools that a reply calls are not in its message. They are numbered, as if each were a reply of its own. */
function withToolCalls(attributes: Attributes, output: Json | undefined): Json | undefined {
  const [first, ...others] = asArray(output);
  const message = asObject(first);
  // On a span that several calls wrote to, they may be left over from an earlier one.
  if (message.finish_reason !== "tool_calls") return output;
  const calls = asArray(attributes.tree("gen_ai.completion.")).flatMap((item) => asObject(item).function_call ?? []);
  return [{ ...message, tool_calls: message.tool_calls ?? calls }, ...others];
}

/** For the Responses API, LiteLLM wraps the provider's id in one of its own. */
function providersIdOf(id: string | undefined): string | undefined {
  if (!id?.startsWith("resp_")) return id;
  return /^litellm:.*;response_id:(.+)$/.exec(Buffer.from(id.slice(5), "base64").toString())?.[1] ?? id;
}

function wholeUsageOf(attributes: Attributes, model?: string): Details["usage"] {
  return usageOf(literalOf(asString(attributes.get("metadata.usage_object")) ?? ""), model);
}

function callOf(attributes: Attributes, library: string, requestType: string): Details {
  const call = genAiCallOf(attributes, library, requestType.includes("embedding") ? "embedding" : "model");
  const whole = wholeUsageOf(attributes, call.model);
  return {
    ...call,
    // Only the whole object has cached and reasoning tokens. It is all zeros for a call with no counts.
    usage: call.usage && fullestOf(call.usage, whole),
    responseId: providersIdOf(call.responseId),
    output: withToolCalls(attributes, call.output) ?? attributes.tree("gen_ai.completion."),
    context: { user: labelTextOf(attributes.take("llm.user")) },
  };
}

/** What the program's span says of itself. LiteLLM has written over its operation. */
function ownReadingOf(span: Span, library: string): Reading {
  const { attributes } = span;
  const decorated = attributes.has("traceloop.span.kind") ? readOpenLlmetry(span, library) : undefined;
  if (decorated !== undefined && decorated.kind !== "model") return decorated;
  if (attributes.has("gen_ai.tool.name")) return genAiToolOf(attributes, span.name);
  const agent = attributes.word("gen_ai.agent.name");
  return { kind: agent === undefined ? "chain" : "agent", agent };
}

/**
 * A span of the program's own, with the last call that LiteLLM logged before it ended. The calls are the copies below
 * it, so it shows only the bodies that a copy lacks, and the others stay among its attributes.
 */
function overwrittenOf(span: Span, library: string, requestType: string): Reading {
  const { attributes } = span;
  // With message logging off there is no operation, and there are no copies.
  const hasCopies = attributes.take("gen_ai.operation.name") !== undefined;
  const asked = asString(attributes.get("gen_ai.request.model")) ?? undefined;
  const counts = wholeUsageOf(attributes);
  const lastFailed = attributes.has("error.llm_provider") && !counts?.input && !counts?.output;
  const streamed = !lastFailed && attributes.get("llm.is_streaming") === "True";
  // A call with no price leaves the cost of the one before. That of a stream is not repeated here.
  const isPriced = streamed || asObject(tryParseJson(asString(attributes.get("hidden_params")) ?? "")).response_cost;

  const { kind, input, output, finishReason, responseId, cost, ...call } = callOf(attributes, library, requestType);
  const failedCalls = takeFailedCalls(span, lastFailed ? { kind, model: asked, input } : undefined);
  const own = ownReadingOf(span, library);
  const isResponses = requestType.endsWith("responses");
  const showsPrompt = !lastFailed && !streamed && (isResponses || call.provider === "azure");
  // A stream of the Responses API leaves an earlier call's reply here.
  const showsReply = streamed && !isResponses && own.output === undefined;
  if (input !== undefined && !showsReply) attributes.set("gen_ai.input.messages", input);
  if (output !== undefined && !showsReply) attributes.set("gen_ai.output.messages", output);
  return {
    ...own,
    ...call,
    model: call.usage && call.model,
    cost: isPriced || lastFailed ? cost : undefined,
    responseId: hasCopies && !lastFailed ? responseId : undefined,
    streamed,
    client: "litellm",
    calls: failedCalls,
    input: own.input ?? (showsPrompt ? input : undefined),
    // The prompt tells which call the reply is from.
    ...(showsReply && { finishReason, output: output && [...asArray(input), ...asArray(output)] }),
  };
}

/** LiteLLM's `otel` callback. Inside a span of the program's own, it writes on that one by default. */
export const readLiteLlm: Convention = (span, library) => {
  const { attributes } = span;
  const copy = library === "litellm" ? copyOf(span) : undefined;
  if (copy !== undefined) return copy;
  if (!attributes.has("metadata.usage_object") || attributes.has("gen_ai.prompt.0.content")) return undefined;
  const requestType = attributes.word("llm.request.type");
  if (requestType === undefined) return undefined;
  return library === "litellm" ? callOf(attributes, library, requestType) : overwrittenOf(span, library, requestType);
};
