import { fullestOf } from "../../usage";
import type { Span } from "../wire";
import { readAiSdk7 } from "./ai-sdk";
import { hasException } from "./ai-sdk-outcome";
import type { Convention, Reading } from "./convention";
import { genAiUsageOf } from "./gen-ai-usage";
import { readOpenInference } from "./open-inference";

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

const OF_A_CALL = /^(?:llm\.|input\.|output\.|gen_ai\.(?!conversation\.|agent\.))/;

/**
 * The processor takes a span of the program's own for the SDK's once it has any such attribute, even a thread's id. It
 * then calls it a model call if it names no operation, and fails it as a root.
 */
function adoptedOf(span: Span, library: string): Reading | undefined {
  const { attributes, failed, parentSpanId } = span;
  const keys = [...attributes.keys()];
  if (!keys.some((key) => /^(?:gen_)?ai\./.test(key))) return undefined;
  if (attributes.get("openinference.span.kind") === "LLM" && !keys.some((key) => OF_A_CALL.test(key)))
    attributes.set("openinference.span.kind", attributes.has("agent.name") ? "AGENT" : "CHAIN");
  const reading = readOpenInference(span, library);
  // Its copy of another library's call, such as Anthropic's SDK's, lacks the cache writes.
  if (reading?.kind === "model")
    reading.usage = fullestOf(reading.usage, genAiUsageOf(attributes, library, reading.model));
  const mayBorrow = failed && parentSpanId === "" && !hasException(span);
  const isAround = reading?.kind === "agent" || reading?.kind === "chain";
  return mayBorrow && isAround ? { ...reading, client: "openinference-vercel" } : reading;
}

/** OpenInference's processor for the AI SDK 7 adds its own attributes beside the SDK's, which say more. */
export const readOpenInferenceVercel: Convention = (span, library) => {
  const { attributes } = span;
  if (!attributes.has("openinference.span.kind")) return undefined;
  if (library !== "gen_ai") return /openinference/.test(library) ? undefined : adoptedOf(span, library);
  if (!attributes.has("gen_ai.operation.name")) return undefined;
  for (const [originals, copies] of COPIES) {
    if (originals.some((key) => attributes.has(key))) for (const prefix of copies) attributes.tree(prefix);
  }
  return readAiSdk7(span, library);
};
