import { asObject, type Json } from "../json/value";
import type { Usage } from "./fact";
import { countOf } from "./fields";

/**
 * Makes `input` include the cached tokens. `cacheIsApart` is for a client known to leave them out; a cached count
 * above the input shows the same of any other.
 */
export function withCacheIncluded(usage: Usage, cacheIsApart = false): Usage {
  const cached = (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0);
  if (usage.input === undefined || !(cacheIsApart || cached > usage.input)) return usage;
  return { ...usage, input: usage.input + cached };
}

/** Reads a usage object as LangChain, OpenAI, Anthropic or Proviras spell it. */
export function usageOf(value: Json | undefined): Usage | undefined {
  const counts = asObject(value);
  const inputs = asObject(counts.input_token_details ?? counts.prompt_tokens_details ?? counts.input_tokens_details);
  const outputs = asObject(
    counts.output_token_details ?? counts.completion_tokens_details ?? counts.output_tokens_details,
  );
  const usage: Usage = {
    input: countOf(counts.input_tokens ?? counts.prompt_tokens ?? counts.promptTokens ?? counts.inputTokens),
    output: countOf(counts.output_tokens ?? counts.completion_tokens ?? counts.completionTokens ?? counts.outputTokens),
    cacheRead: countOf(
      inputs.cache_read ?? inputs.cached_tokens ?? counts.cache_read_input_tokens ?? counts.cacheReadTokens,
    ),
    cacheWrite: countOf(inputs.cache_creation ?? counts.cache_creation_input_tokens ?? counts.cacheWriteTokens),
    reasoning: countOf(outputs.reasoning ?? outputs.reasoning_tokens),
  };
  if (usage.input === undefined && usage.output === undefined) return undefined;

  // Anthropic's own reply counts the cache apart, and unlike the libraries that copy its keys it has no total.
  // Proviras passes those counts on unchanged, under names of its own.
  const isAnthropic = "cache_read_input_tokens" in counts && !("total_tokens" in counts);
  return withCacheIncluded(usage, isAnthropic || "cacheReadTokens" in counts || "cacheWriteTokens" in counts);
}
