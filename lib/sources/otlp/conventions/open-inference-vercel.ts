import { asArray } from "../../../json/value";
import type { Span } from "../wire";
import type { Convention } from "./convention";
import { readGenAi } from "./gen-ai";

/** What the SDK wrote, and the prefixes under which the processor says it again. */
const COPIES: readonly [originals: string[], copies: string[]][] = [
  [
    ["gen_ai.input.messages", "gen_ai.tool.call.arguments"],
    ["input.", "llm.input_messages."],
  ],
  [
    ["gen_ai.output.messages", "gen_ai.tool.call.result"],
    ["output.", "llm.output_messages."],
  ],
];

/**
 * The processor fails a root for any error below it, even one that the model was told of and got over. When a call does
 * fail, the SDK records the exception on it.
 */
function undoBorrowedFailure(span: Span): void {
  const reasons = asArray(span.attributes.get("gen_ai.response.finish_reasons"));
  const hasThrown = span.events.some(({ name }) => name === "exception");
  if (!hasThrown && reasons.length > 0 && !reasons.includes("error")) span.failed = false;
}

/** OpenInference's processor for the AI SDK 7 adds its own attributes beside the SDK's, which say more. */
export const readOpenInferenceVercel: Convention = (span, library) => {
  const { attributes } = span;
  if (library !== "gen_ai" || !attributes.has("openinference.span.kind") || !attributes.has("gen_ai.operation.name"))
    return undefined;
  if (attributes.get("gen_ai.operation.name") === "invoke_agent") undoBorrowedFailure(span);
  for (const [originals, copies] of COPIES) {
    if (originals.some((key) => attributes.has(key))) for (const prefix of copies) attributes.tree(prefix);
  }
  return readGenAi(span, library);
};
