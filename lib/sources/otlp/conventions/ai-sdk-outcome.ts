// How a span of the Vercel AI SDK came out, which its status often misstates. The same for every version's attributes.
import type { Json } from "../../../json/value";
import type { Details } from "../../fact";
import { listOf } from "../../fields";
import type { Span } from "../wire";

const CLOSING_KEY = /^(?:gen_)?ai\.(?:response|usage|output)\./;
const USAGE_KEY = /^(?:gen_)?ai\.usage\./;

function finishReasonOf({ attributes }: Span): Json | undefined {
  return attributes.get("ai.response.finishReason") ?? listOf(attributes.get("gen_ai.response.finish_reasons"))[0];
}

export function hasException({ events }: Span): boolean {
  return events.some(({ name }) => name === "exception");
}

function hasKey({ attributes }: Span, pattern: RegExp): boolean {
  return [...attributes.keys()].some((key) => pattern.test(key));
}

/**
 * OpenInference's processor fails a root with the first error of its trace, even one that the model was told of and got
 * over. Version 2 takes every span for a root. The SDK itself gives a failure words only along with its exception.
 */
function undoBorrowedFailure(span: Span): void {
  const { attributes, failed, statusMessage } = span;
  if (!failed || !attributes.has("openinference.span.kind") || hasException(span)) return;
  const reason = finishReasonOf(span);
  const hasResult = attributes.has("ai.toolCall.result") || attributes.has("gen_ai.tool.call.result");
  span.failed = reason === undefined ? statusMessage === "" && !hasResult : reason === "error";
  span.statusMessage = "";
}

/** An abort ends the open calls of version 7 well, without the attributes that their own ends would add. */
function wasLeftOpen(span: Span, operation: Json): boolean {
  if (operation === "chat") return !hasKey(span, CLOSING_KEY);
  const { attributes } = span;
  const hasEnded = attributes.has("gen_ai.execute_tool.duration") || attributes.has("gen_ai.tool.call.result");
  return attributes.get("gen_ai.tool.type") === "function" && !hasEnded;
}

/** A stream hands its error to a callback, and the span around its calls then ends well. */
function outcomeOfStream(span: Span): Pick<Details, "hidesFailure" | "mayBeStopped"> {
  // One that broke off after a round of tools has no total of tokens. Version 7 gives that round's finish reason.
  const reason = finishReasonOf(span);
  if ((reason !== "other" && reason !== "tool-calls") || hasKey(span, USAGE_KEY)) return {};
  return { hidesFailure: true, mayBeStopped: reason === "other" && span.attributes.has("ai.response.toolCalls") };
}

/** Corrects the span's status, and gives what only the other steps can settle. Call it before attributes are taken. */
export function aiSdkOutcomeOf(span: Span, library: string): Partial<Details> | undefined {
  if (library !== "ai" && library !== "gen_ai") return undefined;
  const { attributes, name } = span;
  const operation = attributes.get(library === "ai" ? "ai.operationId" : "gen_ai.operation.name");
  if (operation === undefined) return undefined;

  undoBorrowedFailure(span);
  const isStreamed = operation === "ai.streamText" || operation === "ai.streamText.doStream";
  if (isStreamed && finishReasonOf(span) === "error") span.failed = true;
  // With no exception, the error came inside a stream. After one of Anthropic's, the call's own span never ends.
  if (span.failed && operation === "agent_step") return { wasAccepted: !hasException(span) };
  if (span.failed) return { fatal: operation === "ai.streamText.doStream" || operation === "chat" };
  const isAgent = name.startsWith("invoke_agent") && attributes.has("gen_ai.request.model");
  const isAround = operation === "ai.streamText" || isAgent;
  if (isAround && hasKey(span, CLOSING_KEY)) return outcomeOfStream(span);
  if (isAround || wasLeftOpen(span, operation)) {
    span.failed = true;
    span.statusMessage = "AbortError: The stream ended before its reply did.";
  }
  return undefined;
}
