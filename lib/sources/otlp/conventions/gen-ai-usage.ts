import type { Habit, Tokens } from "../../../outline/tokens";
import type { CallDetails } from "../../reply";
import { dollarsOf, type UsageSpelling } from "../../usage";
import type { Attributes } from "../attributes";
import { prefixed, takeUsage } from "./convention";

const usage = (...keys: string[]): string[] => prefixed("gen_ai.usage.", ...keys);

// Today's name comes first. Microsoft's libraries once put the counts under `gen_ai.response`.
const GEN_AI = {
  input: [...usage("input_tokens", "prompt_tokens"), ...prefixed("gen_ai.response.", "input_tokens", "prompt_tokens")],
  output: [
    ...usage("output_tokens", "completion_tokens"),
    ...prefixed("gen_ai.response.", "output_tokens", "completion_tokens"),
  ],
  total: [...usage("total_tokens"), "llm.usage.total_tokens", "codex.usage.total_tokens"],
  cacheRead: usage(
    "cache_read.input_tokens",
    "cache_read_input_tokens",
    "cache_read_tokens",
    "details.cache_read_tokens",
    "cached_input_tokens",
    "cached_tokens",
    "input_tokens.cached",
    "input_cached_tokens",
  ),
  cacheWrite: usage(
    "cache_write.input_tokens",
    "cache_creation.input_tokens",
    "cache_write_input_tokens",
    "cache_creation_input_tokens",
    "cache_write_tokens",
    "details.cache_write_tokens",
    "input_tokens.cache_write",
  ),
  cacheWriteMinutes: ["anthropic.usage.cache_creation.ephemeral_5m_input_tokens"],
  cacheWriteHour: ["anthropic.usage.cache_creation.ephemeral_1h_input_tokens"],
  inputAudio: usage("audio.input_tokens", "input_audio_tokens", "audio_input_tokens", "details.input_audio_tokens"),
  inputImage: usage("image.input_tokens"),
  cacheAudio: usage("audio.cache_read.input_tokens", "details.cache_audio_read_tokens"),
  reasoning: [
    ...usage("reasoning.output_tokens", "reasoning_tokens", "details.reasoning_tokens", "details.thoughts_tokens"),
    ...usage("output_tokens.reasoning", "experimental.reasoning_tokens"),
    "llm.usage.reasoning_tokens",
    "codex.usage.reasoning_output_tokens",
  ],
  outputAudio: usage(
    "audio.output_tokens",
    "output_audio_tokens",
    "audio_output_tokens",
    "details.output_audio_tokens",
  ),
  outputImage: usage("image.output_tokens"),
} satisfies UsageSpelling;

const WHOLES = [...GEN_AI.input, ...GEN_AI.output];

/** By instrumentation scope, the libraries that pass on a provider's counts where the convention asks for sums, or leave some out. */
const HABITS: readonly [library: RegExp, Habit][] = [
  [/^opentelemetry\.instrumentation\.bedrock/, { cacheIsApart: true, totalIsSum: true }],
  [/^opentelemetry\.instrumentation\.(google_generativeai|vertexai)/, { cacheIsApart: false }],
  [/^(pydantic-ai$|strands[.-])/, { omitsZeros: true }],
];

/** Bedrock counts the cache apart for the models that have one, and botocore's instrumentation drops those counts. */
export function omitsCache(library: string, model: string | undefined, tokens: Tokens | undefined): boolean {
  if (!library.startsWith("opentelemetry.instrumentation.botocore") || tokens === undefined) return false;
  return (tokens.cacheRead ?? tokens.cacheWrite) === undefined && /claude|nova/i.test(model ?? "");
}

export function hasGenAiUsage(attributes: Attributes): boolean {
  return WHOLES.some((key) => attributes.has(key));
}

export function genAiUsageOf(attributes: Attributes, library: string, model?: string): Tokens | undefined {
  if (!hasGenAiUsage(attributes)) return undefined;
  // Google's ADK has this key only in the versions that leave thinking out of the output.
  const habit = attributes.has("gen_ai.usage.experimental.reasoning_tokens")
    ? { reasoningIsApart: true }
    : HABITS.find(([name]) => name.test(library))?.[1];
  return takeUsage(attributes, GEN_AI, model, habit);
}

/** The tier that served the call, and its cost as OpenLIT, LiteLLM or Logfire report it. */
export function genAiBillOf(attributes: Attributes): Pick<CallDetails, "serviceTier" | "cost"> {
  return {
    serviceTier: attributes.word(
      "openai.response.service_tier",
      "gen_ai.openai.response.service_tier",
      "gen_ai.response.service_tier",
      "anthropic.response.service_tier",
    ),
    cost: dollarsOf(attributes.take("gen_ai.usage.cost", "gen_ai.cost.total_cost", "operation.cost")),
  };
}
