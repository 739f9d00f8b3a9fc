import { asObject, type Json } from "../json/value";
import type { ShownEvent } from "../levels/shown-event";

const AI_ATTRIBUTE =
  /^(?:gen_ai|llm|ai|openinference|mlflow|traceloop|langfuse|langsmith|pydantic_ai|mastra|spring\.ai|gcp\.vertex\.agent|claude_code|codex|mcp)\./;

/** Whether a span follows an AI convention: a reader knew it, or it has an attribute of one. */
export function followsAiConvention({ event, data }: ShownEvent, payload: Json | undefined): boolean {
  const { kind = "span", follows_ai, relays } = asObject(data.runglass);
  const { attributes, request, response } = asObject(payload);
  // A log without bodies says so itself, and so does a client's housekeeping.
  if (typeof follows_ai === "boolean") return follows_ai;
  // Messages that come as log records amend a span that may say nothing itself.
  if (kind !== "span" || relays === true || (event === "step_amended" && (request ?? response) !== undefined))
    return true;
  return Object.keys(asObject(attributes)).some((key) => AI_ATTRIBUTE.test(key));
}
